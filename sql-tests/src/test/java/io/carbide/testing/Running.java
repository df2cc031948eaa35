package io.carbide.testing;

import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import io.carbide.router.Query;
import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** A statement on a thread of its own. */
public record Running(Query query, CompletableFuture<List<List<Object>>> rows) {
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    public static Running start(String sql) {
        return start(TestWarehouse.shared().newQuery(Request.of(sql)));
    }

    public static Running start(Query query) {
        return new Running(
                query,
                CompletableFuture.supplyAsync(
                        () -> {
                            try (Reply reply = query.run()) {
                                return Lists.newArrayList(reply.rows());
                            }
                        },
                        work -> new Thread(work).start()));
    }

    public static void until(Callable<Boolean> condition) {
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(5)).until(condition);
    }

    public List<List<Object>> result() {
        until(rows::isDone);
        return rows.join();
    }

    public ErrorCode failure() {
        return ((CarbideException) catchThrowableOfType(CompletionException.class, this::result)
                        .getCause())
                .code();
    }
}

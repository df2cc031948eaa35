package io.carbide.router.copy;

import static io.carbide.testing.OnObjectStore.store;
import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.carbide.objects.Fault;
import io.carbide.router.Query;
import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.testing.OnObjectStore;
import io.carbide.testing.TestWarehouse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("slow")
@ExtendWith(OnObjectStore.class)
class CopyToObjectStoreTest {
    @AfterEach
    void heal() {
        store().relay().heal();
    }

    private static String copy(String query, String name, String options) {
        return "COPY (%s) TO '%s' %s".formatted(query, store().url("allowed/" + name), options);
    }

    private static List<List<Object>> read(String name) {
        return sql("SELECT id, k FROM parquet.`" + store().url("allowed/" + name) + "` ORDER BY id");
    }

    @Test
    void aCopyEndsWithSuccessAndNoMarkerAndIsNotOverwritten() {
        String copy = copy("SELECT id, concat('a/ %', id % 2) AS k FROM range(3)", "whole", "PARTITIONED BY (k)");
        assertThat(sql(copy).get(0)).startsWith(3L, 2L);
        assertThatThrownBy(() -> sql(copy)).hasMessageContaining("is not an empty folder");
        assertThat(store().keys("allowed/whole/")).hasSize(3).contains("allowed/whole/_SUCCESS");
        assertThat(read("whole")).containsExactly(List.of(0L, "a/ %0"), List.of(1L, "a/ %1"), List.of(2L, "a/ %0"));
    }

    @Test
    void aFolderUnderWayIsNeitherReadNorWrittenAndACancelLeavesNoPart() {
        Query query = TestWarehouse.shared()
                .newQuery(Request.of(copy(
                        "SELECT id, repeat('x', 1000) AS k FROM range(0, 100000000000, 1, 1)", "slow", "FORMAT csv")));
        CompletableFuture<Reply> running = CompletableFuture.supplyAsync(query::run);
        try {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> !store().unfinishedUploads().isEmpty());
            assertThatThrownBy(() -> read("slow")).hasMessageContaining("is not whole");
            assertThatThrownBy(() -> sql(copy("SELECT 1", "slow", ""))).hasMessageContaining("is not an empty folder");
            assertThat(store().unfinishedUploads()).hasSize(1);
        } finally {
            query.cancel();
        }
        assertThatThrownBy(running::join).hasMessageContaining("cancelled");
        assertThat(store().keys("allowed/slow")).isEmpty();
        assertThat(store().unfinishedUploads()).isEmpty();
    }

    @Test
    void aFailedUploadTakesTheOtherFilesAwayAndTheCopyCanBeRepeated() {
        String copy = copy("SELECT id, 'x' AS k FROM range(0, 3, 1, 3)", "again", "");
        store().relay()
                .disturb(call -> call.method().equals("PUT") && call.target().contains("part-00002")
                        ? Fault.THROTTLE
                        : Fault.NONE);
        assertThatThrownBy(() -> sql(copy)).isInstanceOfSatisfying(CarbideException.class, e -> assertThat(e.code())
                .isEqualTo(ErrorCode.UNAVAILABLE));
        assertThat(store().keys("allowed/again")).isEmpty();

        store().relay().disturb(call -> call.is("PUT", "_SUCCESS") ? Fault.CUT_ANSWER : Fault.NONE);
        assertThat(sql(copy).get(0)).startsWith(3L, 3L);
        assertThat(read("again")).hasSize(3);
    }
}

package io.carbide.service.cli;

import io.carbide.engine.statement.Setting;
import io.carbide.hive.migrate.Cells;
import io.carbide.hive.migrate.Side;
import io.carbide.service.client.ApiClient;
import io.carbide.service.client.RemoteResult;
import io.carbide.service.client.RemoteSession;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A session on a running server, for {@code carbide migrate --compare}. Over HTTP no statement falls back to Hive. */
record CarbideSide(RemoteSession session) implements Side {
    static Side open(ApiClient client) {
        CarbideSide side = new CarbideSide(client.openSession());
        side.execute("SET " + Setting.RESULT_CACHE.key() + " = false");
        return side;
    }

    @Override
    public void execute(String sql) {
        query(sql, unwanted -> {});
    }

    @Override
    public void query(String sql, Consumer<List<@Nullable Object>> rows) {
        try (RemoteResult result = session.query(sql)) {
            result.forEachRemaining(values -> {
                List<@Nullable Object> row = new ArrayList<>();
                result.columns().forEach(column -> row.add(Cells.ofJson(values.get(row.size()), column.type())));
                rows.accept(row);
            });
        }
    }

    @Override
    public void close() {
        session.close();
    }
}

package io.carbide.service.client;

import io.carbide.engine.statement.Setting;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/** A session on the server, in which {@code USE}, {@code SET} and temporary views last from statement to statement. */
public final class RemoteSession implements AutoCloseable {
    private final ApiClient client;
    private final String id;

    RemoteSession(ApiClient client, String id) {
        this.client = client;
        this.id = id;
    }

    public RemoteResult query(String sql) {
        return query(sql, new RequestAborter());
    }

    public RemoteResult query(String sql, RequestAborter aborter) {
        return client.queryIn(id, sql, Map.of(), aborter);
    }

    /** Copies a statement's result to a stream in one of the server's formats, and returns its warnings. */
    public List<String> download(String sql, String format, OutputStream target) throws IOException {
        return client.download(id, sql, format, target);
    }

    /** Runs a statement in Spark's dialect, whichever the session is in. */
    public RemoteResult querySpark(String sql) {
        return client.queryIn(id, sql, Map.of(Setting.DIALECT.key(), "spark"), new RequestAborter());
    }

    @Override
    public void close() {
        try {
            client.closeSession(id);
        } catch (ClientException alreadyGone) {
            // The statements are done, and a failure now would invite running them again. Idle sessions expire.
        }
    }
}

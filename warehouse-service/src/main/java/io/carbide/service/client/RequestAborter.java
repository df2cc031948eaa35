package io.carbide.service.client;

import java.net.HttpURLConnection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lets another thread break the connection of a request, which makes the server cancel its statement. */
public final class RequestAborter {
    private volatile @Nullable HttpURLConnection connection;
    private volatile boolean isDone;

    void watch(HttpURLConnection opened) {
        connection = opened;
        if (isDone) {
            throw ClientException.failed("Cancelled", null);
        }
    }

    /** The thread that made the request gets an exception. */
    public void abort() {
        isDone = true;
        Optional.ofNullable(connection).ifPresent(HttpURLConnection::disconnect);
    }

    public boolean isDone() {
        return isDone;
    }
}

package io.carbide.state.storage;

import java.io.IOException;

/** An object store has refused a request, or has not answered it after S3A's retries. It says nothing of the file. */
public final class ObjectStoreFailure extends IOException {
    private static final long serialVersionUID = 1L;

    ObjectStoreFailure(IOException cause) {
        super(cause.getMessage(), cause);
    }
}

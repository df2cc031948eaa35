package io.carbide.store.remote;

import io.carbide.state.storage.Location;

/**
 * Some bytes of an object that never changes.
 *
 * @param owner names what the object belongs to, and is deleted with
 * @param size the whole object's
 */
public record Range(String owner, Location object, long size, long offset, long length) {
    public static Range whole(String owner, Location object, long size) {
        return new Range(owner, object, size, 0, size);
    }

    public Range part(long from, long count) {
        return new Range(owner, object, size, from, count);
    }
}

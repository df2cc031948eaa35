package io.carbide.store.manifest;

import java.time.Instant;

/**
 * A fact recorded together with a commit: it exists exactly if the commit does, and a restore to before it takes it away.
 *
 * @param stands whether it replaces the one of its kind and key, and lasts until the next instead of expiring
 */
public record Note(String kind, String key, String payload, Instant committedAt, boolean stands) {
    public Note(String kind, String key, String payload, Instant committedAt) {
        this(kind, key, payload, committedAt, false);
    }
}

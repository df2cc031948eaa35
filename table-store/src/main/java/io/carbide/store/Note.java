package io.carbide.store;

import io.carbide.store.table.TableName;
import java.time.Instant;

/** A fact recorded together with a commit: it exists exactly if the commit does. It goes with its table. */
public record Note(TableName table, String kind, String key, String payload, Instant committedAt) {}

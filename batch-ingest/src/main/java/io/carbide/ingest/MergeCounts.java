package io.carbide.ingest;

/**
 * What a load that merges did. It is part of a {@link LoadReport}, so its component names are public.
 *
 * @param skipped the rows that changed nothing, since a later change to their key won or there was nothing to delete
 */
public record MergeCounts(long inserted, long updated, long deleted, long skipped) {}

package io.carbide.ingest.carbon;

import io.carbide.ingest.file.InputFile;
import java.io.Serializable;
import java.util.List;

/**
 * A data file of a stock table, as its index describes it.
 *
 * @param footer the footer's offset
 * @param rows of each blocklet, deleted ones included
 * @param deltas the files that list its deleted rows
 */
record StockFile(InputFile data, long footer, List<Integer> rows, List<InputFile> deltas) implements Serializable {}

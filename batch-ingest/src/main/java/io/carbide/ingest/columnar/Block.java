package io.carbide.ingest.columnar;

import java.io.Serializable;
import java.util.List;

/**
 * Rows that can be read apart from the others: a row group of Parquet, a stripe of ORC or a batch of Arrow.
 *
 * @param places where its reader finds them
 * @param bytes roughly how much there is to read
 */
public record Block(List<Long> places, long rows, long bytes) implements Serializable {
    public Block {
        if (rows < 0) {
            throw Unreadable.damaged("it has a negative number of rows");
        }
        places = List.copyOf(places);
    }
}

package io.carbide.ingest.file;

import io.carbide.engine.meter.Meter;
import java.util.Map;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A part that tells how far it has been read.
 *
 * @param bytesRead has been given the part's {@link #bytes} once its last row is read
 */
public record MeteredPart(Part part, Meter bytesRead, Meter rowsRead) implements Part {
    private static final int ROWS_PER_REPORT = 16_384;

    @Override
    public Header header() {
        return part.header();
    }

    @Override
    public long bytes() {
        return part.bytes();
    }

    @Override
    public Lines open() {
        return new Rows(part.open());
    }

    @Override
    public Lines open(Map<Integer, DataType> wanted) {
        return new Rows(part.open(wanted));
    }

    private final class Rows implements Lines {
        private final Lines lines;
        private long reportedBytes;
        private int unreportedRows;

        Rows(Lines lines) {
            this.lines = lines;
        }

        @Override
        public @Nullable Line next() {
            Line line = lines.next();
            if (line == null) {
                report(bytes());
            } else if (++unreportedRows == ROWS_PER_REPORT) {
                report((long) (shareRead() * bytes()));
            }
            return line;
        }

        private void report(long bytes) {
            bytesRead.add(bytes - reportedBytes);
            rowsRead.add(unreportedRows);
            reportedBytes = bytes;
            unreportedRows = 0;
        }

        @Override
        public double shareRead() {
            return lines.shareRead();
        }

        @Override
        public void close() {
            lines.close();
        }
    }
}

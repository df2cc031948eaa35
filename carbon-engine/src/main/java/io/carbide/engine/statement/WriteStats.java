package io.carbide.engine.statement;

import io.carbide.engine.meter.Meter;
import java.util.concurrent.atomic.LongAdder;

/** What a statement has written to Carbide's tables. */
public final class WriteStats {
    private final LongAdder files = new LongAdder();
    private final LongAdder bytes = new LongAdder();
    private Meter rowMeter = Meter.NONE;

    /** Has the statement's tasks report their rows as they write them. */
    public void meterRowsWith(Meter meter) {
        rowMeter = meter;
    }

    public Meter rowMeter() {
        return rowMeter;
    }

    public void addCommittedFile(long size) {
        files.increment();
        bytes.add(size);
    }

    public int committedFiles() {
        return files.intValue();
    }

    public long committedBytes() {
        return bytes.sum();
    }
}

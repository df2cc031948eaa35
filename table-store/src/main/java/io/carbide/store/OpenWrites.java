package io.carbide.store;

import com.google.common.primitives.Longs;
import io.carbide.state.storage.Location;
import io.carbide.store.table.TableFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The writes that are making files in one table's folder. Each has a stamp, which is in the names of its files, and an empty
 * file of that name in {@code writes/}. One that a crash or a failure leaves there tells {@link Sweep} what it may delete.
 */
final class OpenWrites {
    private final TableFolder folder;
    private final Set<Long> open = new HashSet<>();
    private long lastStamp;

    /** Until the first look, an earlier server may have left some. */
    private volatile boolean mayHaveLeftovers = true;

    /** The writes that may still commit files, at one moment. */
    record Moment(Set<Long> open, long lastStamp) {
        boolean mayOwn(long stamp) {
            return stamp > lastStamp || open.contains(stamp);
        }
    }

    OpenWrites(TableFolder folder) {
        this.folder = folder;
    }

    long begin() {
        long stamp = take();
        try {
            folder.writes().prepareFolder();
            markerOf(stamp).write(InputStream.nullInputStream());
        } catch (IOException e) {
            end(stamp, false);
            throw new UncheckedIOException("Cannot write in " + folder.root(), e);
        }
        return stamp;
    }

    private synchronized long take() {
        lastStamp = Math.max(lastStamp + 1, System.currentTimeMillis());
        open.add(lastStamp);
        return lastStamp;
    }

    /** @param isTidy whether each file of the write is known to be committed or deleted */
    void end(long stamp, boolean isTidy) {
        boolean isGone = isTidy && markerOf(stamp).deleteFileQuietly();
        synchronized (this) {
            open.remove(stamp);
        }
        if (!isGone) {
            mayHaveLeftovers = true;
        }
    }

    synchronized Moment now() {
        lastStamp = Math.max(lastStamp, System.currentTimeMillis());
        return new Moment(Set.copyOf(open), lastStamp);
    }

    boolean mayHaveLeftovers() {
        return mayHaveLeftovers;
    }

    void expectLeftovers(boolean isExpected) {
        mayHaveLeftovers = isExpected;
    }

    /** The stamps of the writes that had ended at that moment without clearing up. */
    Set<Long> abandonedAt(Moment moment) throws IOException {
        return folder.writes().list().stream()
                .flatMap(marker -> Stream.ofNullable(Longs.tryParse(marker.name())))
                .filter(stamp -> !moment.mayOwn(stamp))
                .collect(Collectors.toSet());
    }

    Location markerOf(long stamp) {
        return folder.writes().resolve(String.valueOf(stamp));
    }
}

package io.carbide.router.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.carbide.state.DataFolder;
import io.carbide.state.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.UUID;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notes each copy under way in the data folder, so that what a crash leaves of one is found and removed. */
public final class OpenCopies implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OpenCopies.class);

    /** By then the tasks of a failed copy have stopped writing. */
    private static final int SECONDS_TO_STOP = 60;

    private final Location notes;
    private final ScheduledThreadPoolExecutor cleaner = new ScheduledThreadPoolExecutor(
            1,
            new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("carbide-copies")
                    .build(),
            new ThreadPoolExecutor.DiscardPolicy());

    /** Begins to clear up after earlier runs of the server, which a storage that does not answer must not hold up. */
    public OpenCopies(DataFolder data) {
        this.notes = Location.of(data.root().resolve("copies"));
        try {
            notes.list().forEach(note -> cleaner.execute(() -> recover(note)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void recover(Location note) {
        try {
            if (!note.isUnfinished()) {
                Target.of(Location.of(note.readText()), note.name()).recover();
            }
            note.delete();
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot clear up after the COPY that {} tells of. The next start will try again", note, e);
        }
    }

    /** Fails unless the folder is empty or absent. Nothing is written there yet. */
    Target begin(Location folder) {
        Target target = Target.of(folder, UUID.randomUUID().toString());
        try {
            target.requireVacant();
        } catch (IOException | UncheckedIOException e) {
            throw target.unwritable(e);
        }
        try {
            notes.createFolders();
            notes.resolve(target.id()).replace(folder.toString().getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return target;
    }

    void succeeded(Target target) {
        recover(notes.resolve(target.id()));
    }

    void failed(Target target) {
        tryClearUp(target);
        cleaner.schedule(
                () -> tryClearUp(target) && notes.resolve(target.id()).deleteQuietly(),
                SECONDS_TO_STOP,
                TimeUnit.SECONDS);
    }

    private static boolean tryClearUp(Target target) {
        try {
            target.clearUp();
            return true;
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot clear up after a COPY to {}. The next start will try again", target.folder(), e);
            return false;
        }
    }

    @Override
    public void close() {
        cleaner.shutdownNow();
    }
}

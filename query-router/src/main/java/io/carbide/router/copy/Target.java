package io.carbide.router.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.engine.failure.Failures;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.NoSuchFileException;
import java.util.List;

/** The folder of one copy, and the way by which its files appear there together. */
sealed interface Target extends Serializable permits RenamedTarget, MarkedTarget {
    /** The file by which Hadoop's tools know a whole folder. Here it holds the copy's id. */
    String SUCCESS = "_SUCCESS";

    static Target of(Location folder, String id) {
        return folder.isObjectStore() ? new MarkedTarget(folder, id) : new RenamedTarget(folder, id);
    }

    Location folder();

    /** Is in the name of all that the copy writes, but for {@link #SUCCESS}. */
    String id();

    /** Prepares for the tasks, once the folder has been found vacant. */
    void open() throws IOException;

    /**
     * Where a task writes a file.
     *
     * @param path where the file belongs, below the folder
     * @param attempt differs for each file and each run of a task
     */
    Location placeOf(String path, String attempt);

    /** Does what can fail without anything showing, and leaves out the files of tasks that failed. */
    void assemble(List<CopyTask.Written> files) throws IOException;

    /** Makes the folder whole, in one step. */
    void commit() throws IOException;

    /** Removes all of the copy that is not a whole folder. It can be repeated, and touches nothing of anybody else's. */
    void clearUp() throws IOException;

    /** The same after a restart, when it is not known how the copy ended. */
    default void recover() throws IOException {
        clearUp();
    }

    default boolean isCommitted() throws IOException {
        Location success = folder().resolve(SUCCESS);
        try {
            return success.status().size() == id().length()
                    && success.readText().equals(id());
        } catch (NoSuchFileException absent) {
            return false;
        }
    }

    default void writeId(Location file) throws IOException {
        file.write(new ByteArrayInputStream(id().getBytes(UTF_8)));
    }

    default void requireVacant() throws IOException {
        if (folder().exists()
                && (!folder().status().isFolder() || !folder().list().isEmpty())) {
            throw occupied();
        }
    }

    default CarbideException occupied() {
        return ErrorCode.ALREADY_EXISTS.error(
                "%s exists and is not an empty folder. COPY overwrites nothing", folder());
    }

    default CarbideException unwritable(Exception cause) {
        CarbideException known = Failures.classify(cause);
        return known.code() == ErrorCode.INTERNAL_ERROR
                ? new CarbideException(
                        ErrorCode.INVALID_FILE, "Cannot write to " + folder() + ": " + known.getMessage(), null, cause)
                : known;
    }
}

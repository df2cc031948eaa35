package io.carbide.router.copy;

import io.carbide.state.storage.CopiedFiles;
import io.carbide.state.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A folder in an object store, which has no rename. Tasks write under final names while a marker says that the folder is
 * unfinished, and {@link #SUCCESS} comes last.
 */
record MarkedTarget(Location folder, String id) implements Target {
    private Location marker() {
        return folder.resolve(CopiedFiles.UNFINISHED + id);
    }

    /** Each copy looks again after setting its marker, so of two that start together at most one goes on. */
    @Override
    public void open() throws IOException {
        writeId(marker());
        if (!folder.list().equals(List.of(marker()))) {
            marker().deleteFile();
            throw occupied();
        }
    }

    /** A task's runs share their names, so one that outlives its job can replace a file but not double its rows. */
    @Override
    public Location placeOf(String path, String attempt) {
        return folder.resolve(path);
    }

    @Override
    public void assemble(List<CopyTask.Written> files) throws IOException {
        folder.abortUploads();
        deleteOwnFiles(folder, files.stream().map(CopyTask.Written::file).collect(Collectors.toSet()));
    }

    @Override
    public void commit() throws IOException {
        writeId(folder.resolve(SUCCESS));
        marker().deleteFile();
    }

    @Override
    public void clearUp() throws IOException {
        if (!isCommitted()) {
            // Without the marker, any uploads are those of another copy.
            if (marker().exists()) {
                folder.abortUploads();
            }
            deleteOwnFiles(folder, Set.of());
        }
        marker().deleteFile();
    }

    /** A finished folder is its user's, who may have removed {@link #SUCCESS}. */
    @Override
    public void recover() throws IOException {
        if (marker().exists()) {
            clearUp();
        }
    }

    private void deleteOwnFiles(Location under, Set<Location> kept) throws IOException {
        for (Location entry : under.list()) {
            if (entry.name().contains("=")) {
                deleteOwnFiles(entry, kept);
            } else if (entry.name().contains(id) && !entry.equals(marker()) && !kept.contains(entry)) {
                entry.deleteFile();
            }
        }
    }
}

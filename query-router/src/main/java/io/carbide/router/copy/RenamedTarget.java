package io.carbide.router.copy;

import io.carbide.state.storage.Location;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A folder that is filled under a hidden name beside its place, and then renamed. A rename does not replace a folder that
 * has files, so of two copies to one place the later fails.
 */
record RenamedTarget(Location folder, String id) implements Target {
    private Location staging() {
        return folder.parent().resolve(".carbide-copy-" + id);
    }

    /** No task writes here, so one that outlives its job cannot add a file. */
    private Location whole() {
        return staging().resolve("whole");
    }

    @Override
    public void open() throws IOException {
        whole().createFolders();
    }

    @Override
    public Location placeOf(String path, String attempt) {
        return staging().resolve(attempt);
    }

    @Override
    public void assemble(List<CopyTask.Written> files) throws IOException {
        Set<Location> folders = new HashSet<>();
        for (CopyTask.Written written : files) {
            Location place = whole().resolve(written.path());
            if (!folders.contains(place.parent())) {
                place.parent().createFolders();
            }
            for (Location above = place.parent(); !above.equals(whole()); above = above.parent()) {
                folders.add(above);
            }
            written.file().moveTo(place);
        }
        writeId(whole().resolve(SUCCESS));
        for (Location made : folders) {
            made.sync();
        }
        whole().sync();
    }

    @Override
    public void commit() throws IOException {
        try {
            whole().moveTo(folder);
        } catch (IOException e) {
            if (whole().exists()) {
                requireVacant();
            }
            throw e;
        }
        folder.parent().sync();
    }

    @Override
    public void clearUp() throws IOException {
        staging().delete();
    }
}

package io.carbide.state.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalLocationTest {
    private static final int FILES = 20;

    @TempDir
    Path root;

    @Test
    void aFolderIsDeletedWhileATaskAddsAndDiscardsFilesInIt() throws Exception {
        for (int round = 0; round < 100; round++) {
            Location folder = Location.of(root.resolve("folder"));
            folder.createFolders();
            for (int i = 0; i < FILES; i++) {
                Files.createFile(root.resolve("folder/old" + i));
            }
            CountDownLatch started = new CountDownLatch(1);
            FutureTask<Void> task = new FutureTask<>(() -> {
                started.countDown();
                replaceFilesIn(root.resolve("folder"));
                return null;
            });
            new Thread(task).start();
            started.await();
            assertThat(folder.delete()).isTrue();
            task.get();
            assertThat(root).isEmptyDirectory();
        }
    }

    private static void replaceFilesIn(Path folder) throws IOException {
        try {
            for (int i = 0; i < FILES; i++) {
                Files.deleteIfExists(folder.resolve("old" + i));
                Files.createFile(folder.resolve("new" + i));
            }
        } catch (NoSuchFileException deleted) {
            assertThat(folder).doesNotExist();
        }
    }

    @Test
    void deletingFollowsNoLinkAndTellsWhetherThereWasAnything(@TempDir Path elsewhere) throws IOException {
        Path kept = Files.createFile(elsewhere.resolve("kept"));
        Files.createSymbolicLink(
                Files.createDirectories(root.resolve("folder/below")).resolve("link"), elsewhere);
        Files.createSymbolicLink(root.resolve("link"), elsewhere);

        assertThat(Location.of(root.resolve("folder")).delete()).isTrue();
        assertThat(Location.of(root.resolve("link")).delete()).isTrue();
        assertThat(Location.of(root.resolve("folder")).delete()).isFalse();
        assertThat(root).isEmptyDirectory();
        assertThat(kept).exists();
    }
}

package io.carbide.router.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.carbide.state.DataFolder;
import io.carbide.state.storage.Location;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The steps of a copy, in orders that statements take only by chance. Both kinds of target work on a local disk. */
class TargetTest {
    enum Kind {
        RENAMED,
        MARKED
    }

    @TempDir
    private Path root;

    private Location folder() {
        return Location.of(root.resolve("out"));
    }

    private Target target(Kind kind, String id) throws IOException {
        folder().createFolders();
        return kind == Kind.RENAMED ? new RenamedTarget(folder(), id) : new MarkedTarget(folder(), id);
    }

    private static CopyTask.Written write(Target target, String value) throws IOException {
        String path = "k=" + value + "/part-" + target.id();
        Location file = target.placeOf(path, value);
        file.parent().createFolders();
        file.write(new ByteArrayInputStream(value.getBytes(UTF_8)));
        return new CopyTask.Written(file, path, 1, 1, 0);
    }

    private List<String> files() {
        return FileUtils.listFiles(root.toFile(), null, true).stream()
                .map(file -> root.relativize(file.toPath()).toString())
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void whatAFailedTaskWroteIsLeftOut(Kind kind) throws IOException {
        Target target = target(kind, "one");
        target.open();
        write(target, "lost");
        target.assemble(List.of(write(target, "kept")));
        assertThat(target.isCommitted()).isFalse();
        target.commit();
        target.recover();
        assertThat(target.isCommitted()).isTrue();
        assertThat(files()).containsExactlyInAnyOrder("out/_SUCCESS", "out/k=kept/part-one");
    }

    @ParameterizedTest
    @EnumSource
    void ofTwoCopiesOneFailsAndTakesOnlyItsOwnAway(Kind kind) throws IOException {
        Target first = target(kind, "one");
        Target second = target(kind, "two");
        first.open();
        first.assemble(List.of(write(first, "a")));
        assertThatThrownBy(() -> {
                    second.open();
                    second.assemble(List.of(write(second, "b")));
                    first.commit();
                    second.commit();
                })
                .hasMessageContaining("is not an empty folder");
        second.clearUp();
        if (kind == Kind.MARKED) {
            first.commit();
        }
        first.recover();
        assertThat(files()).containsExactlyInAnyOrder("out/_SUCCESS", "out/k=a/part-one");
    }

    @ParameterizedTest
    @EnumSource
    void aCrashBeforeTheCommitIsUndone(Kind kind) throws IOException {
        Target target = target(kind, "one");
        target.open();
        target.assemble(List.of(write(target, "a")));
        target.recover();
        assertThat(files()).isEmpty();
    }

    @Test
    void aStartClearsUpAfterTheCopiesThatWereUnderWay(@TempDir Path dataFolder) throws IOException {
        try (DataFolder data = DataFolder.lock(dataFolder)) {
            try (OpenCopies crashed = new OpenCopies(data)) {
                Target target = crashed.begin(folder());
                target.open();
                write(target, "a");
            }
            assertThat(files()).hasSize(1);
            OpenCopies started = new OpenCopies(data);
            await().until(() -> dataFolder.resolve("copies").toFile().list().length == 0);
            started.close();
            assertThat(root).isEmptyDirectory();
        }
    }
}

package io.carbide.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Finds the earlier release that {@code --release} names.
 *
 * @param repository where revisions are looked up
 * @param folder keeps the sources of each revision, with what has been built of them
 */
record Releases(Path repository, Path folder) {
    private static final String LAUNCHER = "bin/carbide";

    /** @param name the folder of a checkout or of an unpacked package, or else a git revision */
    Build find(String name) throws IOException {
        boolean isFolder = Files.exists(Path.of(name, LAUNCHER));
        Path home = isFolder ? Path.of(name).toRealPath() : export(name);
        String classPath = Files.exists(home.resolve("lib/classpath")) ? ofPackage(home) : ofCheckout(home);
        return Build.release(
                home.getFileName().toString(),
                Program.carbide(List.of("@" + home.resolve("bin/jvm.options")), classPath));
    }

    private Path export(String revision) throws IOException {
        String commit = run(
                revision + " is neither a folder with " + LAUNCHER + " nor a git revision of " + repository,
                "git",
                "rev-parse",
                "--verify",
                "--quiet",
                "--short=7",
                "--end-of-options",
                revision + "^{commit}");
        Path home = Files.createDirectories(folder).toRealPath().resolve(commit);
        if (Files.notExists(home)) {
            Path partial = home.resolveSibling(commit + ".partial");
            FileUtils.deleteDirectory(partial.toFile());
            Path archive = Files.createDirectories(partial).resolve("sources.tar");
            run("Cannot export " + commit, "git", "archive", "--output", archive.toString(), commit);
            run("Cannot unpack " + archive, "tar", "-xf", archive.toString(), "-C", partial.toString());
            Files.delete(archive);
            Files.move(partial, home);
        }
        return home;
    }

    /** A checkout's own launcher knows how to build it, and does so only if that is needed. */
    private String ofCheckout(Path home) throws IOException {
        run("Cannot build " + home, home.resolve(LAUNCHER).toString(), "--help");
        return Program.classPathOf(home.resolve("warehouse-service"), "warehouse-service.jar");
    }

    private static String ofPackage(Path home) throws IOException {
        String[] libraries =
                Files.readString(home.resolve("lib/classpath")).strip().split(":");
        return Stream.concat(Stream.of("lib/carbide/*"), Stream.of(libraries))
                .map(entry -> home.resolve(entry).toString())
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** Gives the command's output. */
    private String run(String failure, String... command) throws IOException {
        Process process = new ProcessBuilder(command)
                .directory(repository.toFile())
                .redirectError(Redirect.INHERIT)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(failure);
        }
        return output.strip();
    }
}

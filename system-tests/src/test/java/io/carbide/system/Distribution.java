package io.carbide.system;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The package, unpacked under a path with spaces and called through a symbolic link. */
final class Distribution {
    private static final Path WORK = Path.of("target", "work").toAbsolutePath();
    private static Path home;

    private Distribution() {}

    static synchronized Path home() throws IOException {
        if (home == null) {
            new Daemon(WORK.resolveSibling("rm.out"), List.of("rm", "-rf", WORK.toString()), Map.of()).succeed();
            Path folder = Files.createDirectories(WORK.resolve("the package"));
            new Daemon(
                            WORK.resolve("tar.out"),
                            List.of(
                                    "tar",
                                    "xzf",
                                    System.getProperty("carbide.package"),
                                    "--strip-components=1",
                                    "-C",
                                    folder.toString()),
                            Map.of())
                    .succeed();
            Files.createSymbolicLink(WORK.resolve("carbide"), folder.resolve("bin/carbide"));
            home = folder;
        }
        return home;
    }

    /** A folder for one test, kept for its logs until the next run. */
    static Path folder(String name) throws IOException {
        return Files.createDirectories(home().resolveSibling(name));
    }

    static List<String> command(String... arguments) throws IOException {
        return Stream.concat(Stream.of(home().resolveSibling("carbide").toString()), Stream.of(arguments))
                .toList();
    }

    /** Starts {@code carbide} in a folder. */
    static Daemon run(Path folder, String... arguments) throws IOException {
        return new Daemon(Files.createTempFile(folder, arguments[0], ".out"), command(arguments), Map.of());
    }

    /** The class path of Spark, Hadoop and CarbonData, with nothing of Carbide's. */
    static String libraries() throws IOException {
        return Stream.of(Files.readString(home().resolve("lib/classpath"))
                        .strip()
                        .split(":"))
                .map(jar -> home.resolve(jar).toString())
                .collect(Collectors.joining(":"));
    }

    /** The jar of one of them. */
    static Path library(String artifact) throws IOException {
        return Stream.of(libraries().split(":"))
                .map(Path::of)
                .filter(jar -> jar.getFileName().toString().startsWith(artifact + "-"))
                .findFirst()
                .orElseThrow();
    }

    /** Runs a class of these tests on those libraries. */
    static Daemon program(Path folder, Class<?> main, String... arguments) throws IOException {
        String classPath = String.join(
                ":",
                main.getProtectionDomain().getCodeSource().getLocation().getPath(),
                home().resolve("lib/carbide/*").toString(),
                libraries());
        return Daemon.java(
                folder.resolve(main.getSimpleName() + ".out"),
                classPath,
                Map.of(),
                Stream.concat(Stream.of(main.getName()), Stream.of(arguments)).toArray(String[]::new));
    }
}

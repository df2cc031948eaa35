package io.carbide.benchmark;

import io.carbide.service.cli.Carbide;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/**
 * What a server's JVM runs.
 *
 * @param options JVM options, of which the last wins
 * @param classPath empty for a launcher, which has its own
 * @param arguments the main class or the launcher, and its arguments
 */
record Program(List<String> options, String classPath, List<String> arguments) {
    /** The checkout that is being measured. The launcher and the tests name it. */
    static Path root() {
        return Path.of(System.getProperty("carbide.root", "")).toAbsolutePath();
    }

    /** Carbide as users start it. Tests, in which no jars have been built, take it as their JVM has it. */
    static Program carbide() {
        return Boolean.getBoolean("carbide.use-launcher")
                ? new Program(
                        List.of(), "", List.of(root().resolve("bin/carbide").toString()))
                : carbide(List.of(), System.getProperty("java.class.path"));
    }

    /** @param options those that it needs, which the run's override */
    static Program carbide(List<String> options, String classPath) {
        return new Program(withThoseOfTheRun(options), classPath, List.of(Carbide.class.getName()));
    }

    /** Stock CarbonData on its own Spark, with Spark settings as {@code key=value}. */
    static Program stock(String... settings) {
        return new Program(
                        withThoseOfTheRun(List.of()),
                        classPathOf(root().resolve("stock-carbon"), "classes"),
                        List.of("io.carbide.stock.StockServer"))
                .with(settings);
    }

    /** Like {@link #stock}, with an option for an archive of its classes. Such an archive takes only jars. */
    static Program stockFromJars(String option, String... settings) {
        return new Program(
                withThoseOfTheRun(List.of(option, "-Xlog:cds*=off")),
                classPathOf(root().resolve("stock-carbon"), "stock-carbon.jar"),
                stock(settings).arguments());
    }

    /** The Spark that Carbide is built on, with the stock peer's HTTP server and no other class of Carbide's or CarbonData's. */
    static Program spark(String... settings) {
        Stream<String> libraries = Stream.of(
                        System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(Program::isOtherLibrary);
        String classPath = Stream.concat(
                        Stream.of(root().resolve("stock-carbon/target/classes").toString()), libraries)
                .collect(Collectors.joining(File.pathSeparator));
        return new Program(withThoseOfTheRun(List.of()), classPath, List.of("io.carbide.stock.SparkServer"))
                .with(settings);
    }

    private static boolean isOtherLibrary(String entry) {
        if (!Files.isRegularFile(Path.of(entry))) {
            return false;
        }
        try (ZipFile jar = new ZipFile(entry)) {
            return jar.getEntry("io/carbide/") == null && jar.getEntry("org/apache/carbondata/") == null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<String> withThoseOfTheRun(List<String> options) {
        return Stream.concat(options.stream(), ManagementFactory.getRuntimeMXBean().getInputArguments().stream())
                .toList();
    }

    /** A built module's own code, which has the given name in its build folder, and then its libraries. */
    static String classPathOf(Path module, String code) {
        Path target = module.resolve("target");
        try {
            return target.resolve(code)
                    + File.pathSeparator
                    + Files.readString(target.resolve("classpath.txt")).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(module + " has not been built", e);
        }
    }

    boolean isLauncher() {
        return classPath.isEmpty();
    }

    Program with(String... more) {
        return new Program(
                options,
                classPath,
                Stream.concat(arguments.stream(), Stream.of(more)).toList());
    }
}

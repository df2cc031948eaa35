package io.carbide.engine;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.SparkConf;

/**
 * Makes a cluster's executors run as this JVM does. Carbide's own jars are sent to them, so that they never run another
 * release. The libraries must come before those of the cluster's Spark, which lacks CarbonData and has older versions
 * of others: YARN is sent them too, and a standalone worker, which cannot be, has to have them on its disk.
 */
final class ExecutorSetup {
    private ExecutorSetup() {}

    static void addTo(SparkConf conf, Path temporary) throws IOException {
        Set<Path> own = Collections.list(ExecutorSetup.class.getClassLoader().getResources("io/carbide")).stream()
                .filter(folder -> folder.getProtocol().equals("jar"))
                .map(folder -> Path.of(URI.create(StringUtils.substringBeforeLast(folder.getPath(), "!"))))
                .collect(Collectors.toCollection(LinkedHashSet::new));
        List<Path> libraries = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (Files.exists(Path.of(entry)) && !own.contains(Path.of(entry).toRealPath())) {
                libraries.add(Path.of(entry).toRealPath());
            }
        }
        String options = jvmOptions();
        prepend(conf, "spark.executor.extraJavaOptions", options, " ");
        // An executor can be replaced, which is the last resort against a task that nothing else stops.
        conf.setIfMissing("spark.task.reaper.enabled", "true").setIfMissing("spark.task.reaper.killTimeout", "60s");
        if (conf.get("spark.master").equals("yarn")) {
            prepend(conf, "spark.yarn.am.extraJavaOptions", options, " ");
            if (!conf.contains("spark.yarn.jars") && !conf.contains("spark.yarn.archive")) {
                conf.set(
                        "spark.yarn.archive",
                        zip(libraries, temporary.resolve("libraries.zip"))
                                .toUri()
                                .toString());
            }
            prepend(conf, "spark.yarn.dist.jars", urisOf(own), ",");
        } else {
            conf.setIfMissing("spark.executor.extraClassPath", StringUtils.join(libraries, File.pathSeparator));
            prepend(conf, "spark.jars", urisOf(own), ",");
        }
    }

    /** Those of {@code bin/jvm.options}, without the heap and whatever else is this machine's own. */
    private static String jvmOptions() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> StringUtils.startsWithAny(
                        option,
                        "--add-opens=",
                        "-Xss",
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:GCLocker",
                        "-Duser.timezone=",
                        "-Dfile.encoding="))
                .collect(Collectors.joining(" "));
    }

    /** A NodeManager fetches about one file a second, so the libraries go as one. */
    private static Path zip(List<Path> libraries, Path archive) throws IOException {
        try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(archive)))) {
            out.setLevel(Deflater.NO_COMPRESSION);
            for (Path jar : libraries.stream().filter(Files::isRegularFile).toList()) {
                out.putNextEntry(new ZipEntry(jar.getFileName().toString()));
                Files.copy(jar, out);
            }
        }
        return archive;
    }

    private static String urisOf(Collection<Path> jars) {
        return jars.stream().map(jar -> jar.toUri().toString()).collect(Collectors.joining(","));
    }

    private static void prepend(SparkConf conf, String key, String value, String separator) {
        conf.set(key, conf.contains(key) ? value + separator + conf.get(key) : value);
    }
}

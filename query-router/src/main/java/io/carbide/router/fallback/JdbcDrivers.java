package io.carbide.router.fallback;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** Finds the driver for a JDBC address. */
public final class JdbcDrivers {
    private JdbcDrivers() {}

    /** @param jars a jar, or a folder of jars, with the driver and all that it needs; empty for Carbide's own */
    public static Optional<Driver> find(String url, Optional<Path> jars) throws IOException, SQLException {
        ClassLoader loader = jars.isPresent() ? loaderOf(jars.get()) : JdbcDrivers.class.getClassLoader();
        for (Driver found : ServiceLoader.load(Driver.class, loader)) {
            if (found.acceptsURL(url)) {
                return Optional.of(found);
            }
        }
        return Optional.empty();
    }

    /** Sees none of Carbide's libraries, whose Hive and Hadoop may be other versions than the driver's. */
    private static ClassLoader loaderOf(Path jars) throws IOException {
        List<URL> urls = new ArrayList<>();
        try (Stream<Path> files = Files.walk(jars, 1, FileVisitOption.FOLLOW_LINKS)) {
            for (Path jar : files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList()) {
                urls.add(jar.toUri().toURL());
            }
        }
        return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }
}

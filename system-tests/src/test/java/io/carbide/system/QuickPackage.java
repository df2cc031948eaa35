package io.carbide.system;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A copy of the package with the JVM's archive of the classes that a server loads, which halves the time from a start to the first
 * answers. Java 17 takes no class from an archive if its jar's path has a space, as that of the {@link Distribution} has.
 */
final class QuickPackage {
    private QuickPackage() {}

    static Path launcher() throws IOException {
        return folder().resolve("package/bin/carbide");
    }

    /**
     * The first call makes the copy and the archive.
     *
     * @param working where the server runs. The launcher splits options at spaces, so the path is relative to it
     */
    static synchronized String optionIn(Path working) throws IOException {
        Path archive = folder().resolve("classes.jsa");
        if (!Files.exists(archive)) {
            List<String> copy = List.of("cp", "-al", Distribution.home().toString(), "package");
            new Daemon(folder().resolve("cp.out"), copy, Map.of()).succeed();
            record(archive);
        }
        return "-XX:SharedArchiveFile=" + working.relativize(archive);
    }

    private static void record(Path archive) throws IOException {
        try (Server server = new Server(folder(), "")
                .startedBy(launcher(), "-XX:ArchiveClassesAtExit=" + archive.getFileName())
                .start()) {
            CrashModel.create(server);
            Server.json(server.post("/api/v1/load?table=t", "id,v,k\n1,1,1\n").join());
            server.onSpark("UPDATE t SET v = 2");
            server.onSpark("SELECT a.v, count(*) FROM t a JOIN t b ON a.id = b.id GROUP BY a.v");
            server.process().signal("TERM");
            server.process().exitStatus();
        }
    }

    private static Path folder() throws IOException {
        return Distribution.folder("quick");
    }
}

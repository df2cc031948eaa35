package io.carbide.system;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A copy of the package that has its archive of classes, with which a server starts far sooner.
 * Java 17 takes no class from an archive if its jar's path has a space, as that of the {@link Distribution} has.
 */
final class QuickPackage {
    private QuickPackage() {}

    static Path launcher() throws IOException {
        return folder().resolve("package/bin/carbide");
    }

    /** The first call makes the copy, and has a server make the archive. */
    static synchronized Path archive() throws IOException {
        Path archive = folder().resolve("package/class-archive/classes.jsa");
        if (!Files.exists(archive)) {
            List<String> copy = List.of("cp", "-al", Distribution.home().toString(), "package");
            new Daemon(folder().resolve("cp.out"), copy, Map.of()).succeed();
            try (Server server = server().start()) {
                CrashModel.create(server);
                Server.json(
                        server.post("/api/v1/load?table=t", "id,v,k\n1,1,1\n").join());
                server.onSpark("UPDATE t SET v = 2");
                server.onSpark("SELECT a.v, count(*) FROM t a JOIN t b ON a.id = b.id GROUP BY a.v");
                server.process().awaitUntil(() -> Files.exists(archive));
            }
        }
        return archive;
    }

    /** The server that makes the archive, and is then killed. */
    static Server server() throws IOException {
        return new Server(folder(), "").startedBy(launcher());
    }

    private static Path folder() throws IOException {
        return Distribution.folder("quick");
    }
}

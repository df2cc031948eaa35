package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Looks for files that a crash or a failed write has left in a server's warehouse. */
final class Leftovers {
    private Leftovers() {}

    /** The manifest counts each data file, and each other file lies beside one. */
    static void assertNone(Server server) {
        assertNone(server, filesOf(server));
    }

    static void assertNone(Server server, List<Path> files) {
        List<String> names = files.stream()
                .filter(file -> !file.toString().contains("/Metadata/"))
                // They belong to the export too, and wait for their readers.
                .filter(file -> !file.toString().endsWith(".deletedelta"))
                .map(file -> file.getFileName().toString())
                .toList();
        Set<String> stems = names.stream()
                .filter(name -> name.endsWith(".carbondata"))
                .map(Leftovers::stemOf)
                .collect(Collectors.toSet());
        assertThat(server.rows("SELECT sum(files + history_files) FROM system.table_sizes"))
                .containsExactly(String.valueOf(stems.size()));
        assertThat(names).allMatch(name -> stems.contains(stemOf(name)));
        // One that was built later has a stamp in its name.
        assertThat(names).map(name -> name.replaceFirst("\\.\\d{13}\\.", ".")).doesNotHaveDuplicates();
        assertThat(files).noneMatch(file -> file.toString().endsWith(".next"));
    }

    private static String stemOf(String name) {
        return StringUtils.substringBefore(StringUtils.removeStart(name, "part-0-"), ".");
    }

    /** All files of Carbide's tables, of which some may be going or coming meanwhile. */
    static List<Path> filesOf(Server server) {
        return filesIn(server.data().resolve("warehouse"));
    }

    static List<Path> filesIn(Path warehouse) {
        return under(warehouse.resolve("default.tables")).toList();
    }

    private static Stream<Path> under(Path folder) {
        String[] entries = folder.toFile().list();
        return entries == null
                ? Stream.of(folder)
                : Stream.of(entries).map(folder::resolve).flatMap(Leftovers::under);
    }
}

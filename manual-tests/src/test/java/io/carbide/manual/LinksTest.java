package io.carbide.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.manual.Page.Reference;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinksTest {
    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    private static final Set<String> NOT_SOURCES =
            Set.of(".git", "target", "practice", "carbide-data", "benchmark-data");

    @Test
    void everyRelativeLinkLeadsSomewhere() throws IOException {
        assertThat(pagesBelow(ROOT)).contains(ROOT.resolve("README.md"), ROOT.resolve("docs/guides/undo.md"));
        assertThat(brokenLinks(ROOT)).isEmpty();
    }

    @Test
    void theIndexListsEveryPage() throws IOException {
        Path index = ROOT.resolve("docs/README.md");
        List<Path> listed =
                Page.read(index).references().stream().map(Reference::file).toList();

        assertThat(pagesBelow(index.getParent()))
                .filteredOn(page -> !page.equals(index) && !listed.contains(page))
                .as("pages that docs/README.md lacks")
                .isEmpty();
    }

    @Test
    void findsMissingFilesAndAnchors(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("b.md"), "# Folders named `key=value`\n# Twice\n# Twice\n```\n# Code\n```\n");
        Files.writeString(
                folder.resolve("a.md"),
                """
                # Top
                [a](#top) [b](b.md#folders-named-keyvalue) [c](b.md#twice-1) [d](https://example.com/x) `[e](no.md)`
                [f](#bottom) [g](b.md#code)

                | Table |
                |---|
                | [h](c.md) ![i](c.png) |
                """);

        assertThat(brokenLinks(folder))
                .containsExactly("a.md:3: #bottom", "a.md:3: b.md#code", "a.md:7: c.md", "a.md:7: c.png");
    }

    private static List<String> brokenLinks(Path root) throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pagesBelow(root)) {
            for (Reference reference : Page.read(page).references()) {
                if (!leadsSomewhere(reference)) {
                    broken.add(root.relativize(page) + ":" + reference.line() + ": " + reference.written());
                }
            }
        }
        return broken;
    }

    private static boolean leadsSomewhere(Reference reference) throws IOException {
        if (reference.anchor().isEmpty()) {
            return Files.exists(reference.file());
        }
        return Files.isRegularFile(reference.file())
                && Page.read(reference.file())
                        .anchors()
                        .contains(reference.anchor().get());
    }

    private static List<Path> pagesBelow(Path folder) throws IOException {
        List<Path> pages = new ArrayList<>();
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.sorted().toList()) {
                String name = entry.getFileName().toString();
                if (name.endsWith(".md")) {
                    pages.add(entry);
                } else if (Files.isDirectory(entry) && !NOT_SOURCES.contains(name)) {
                    pages.addAll(pagesBelow(entry));
                }
            }
        }
        return pages;
    }
}

package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the README, the tutorial and each guide on the package, and compares the output with what they show.
 * {@link ManualPage} and {@link ShownOutput} give the rules. {@code -Dpages=regex} picks some of the pages.
 */
class ManualTest {
    private static final Path ROOT = Path.of(System.getProperty("carbide.root"));
    private static ManualReader.Demo demo;

    @BeforeAll
    static void reserveTheDemosPort() throws IOException {
        demo = new ManualReader.Demo();
    }

    @AfterAll
    static void stopTheDemo() {
        demo.close();
    }

    static List<String> pages() throws IOException {
        try (Stream<Path> guides = Files.list(ROOT.resolve("docs/guides"))) {
            return Stream.concat(
                            Stream.of("README.md", "docs/tutorial.md"),
                            guides.map(guide -> ROOT.relativize(guide).toString())
                                    .sorted())
                    .filter(Pattern.compile(System.getProperty("pages", "")).asPredicate())
                    .toList();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("pages")
    void worksAsWritten(String name) throws IOException {
        assertThat(Distribution.home().resolve(name)).as("the package's copy").exists();
        ManualPage page = ManualPage.parse(ROOT, name);
        assertThat(page.steps()).as(name).anyMatch(step -> step.shown().isPresent());
        try (ManualReader reader = new ManualReader(page, demo)) {
            assertSoftly(reader::follow);
        }
    }
}

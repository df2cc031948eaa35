package io.carbide.service.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.service.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** A browser for each class, on the shared server with the demo's tables. */
@Tag("slow")
abstract class DemoCase {
    static Browser browser;
    static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        browser = new Browser(folder);
        server = TestServer.shared();
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(browser).ifPresent(Browser::close);
    }

    @AfterEach
    void nothingBrokeAndNothingCameFromOutside() {
        assertThat(browser.problems()).isEmpty();
        assertThat((List<?>) browser.driver.executeScript(
                        "return performance.getEntriesByType('resource').map(each => each.name)"))
                .isNotEmpty()
                .allSatisfy(address ->
                        assertThat(address).asString().matches("data:.*|" + Pattern.quote(server.url() + "/") + ".*"));
    }
}

package io.carbide.service.console;

import static io.carbide.service.console.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The console with no mouse, and with little room. */
class KeyboardAndPhoneTest extends DemoCase {
    @AfterEach
    void widen() {
        browser.useDesktop();
    }

    private static String focused() {
        return browser.driver.switchTo().activeElement().getAccessibleName();
    }

    private static void tabTo(String name) {
        moveTo(name, Keys.TAB);
    }

    private static void moveTo(String name, CharSequence keys) {
        for (int presses = 0; presses < 40 && !focused().equals(name); presses++) {
            browser.driver.switchTo().activeElement().sendKeys(keys);
        }
        assertThat(focused()).isEqualTo(name);
    }

    @Test
    void theKeyboardAloneRunsAStatementAndCancelsItOnTheRunningPage() {
        String endless = "SELECT max(hash(id)) FROM range(1000000000000)";
        browser.open(server.url(), "editor");
        browser.sees(".toolbar", "Run");
        tabTo("SQL");
        browser.pressWithControl("a");
        browser.press(endless, Keys.TAB);
        assertThat(focused()).isEqualTo("Run");
        assertThat(browser.written()).isEqualTo(endless);
        browser.press(Keys.ENTER);
        browser.sees(".progress", "Running");

        moveTo("Running", Keys.chord(Keys.SHIFT, Keys.TAB));
        browser.press(Keys.ENTER);
        browser.sees(".list", "SELECT max(hash(id))");
        tabTo("Cancel");
        String before = browser.text(".list");
        eventually(() -> assertThat(browser.text(".list")).isNotEqualTo(before));
        assertThat(focused()).isEqualTo("Cancel");
        browser.press(Keys.ENTER);

        browser.sees("main", "Nothing is running");
    }

    @Test
    void pagesFitAPhone() throws IOException {
        browser.usePhone();
        browser.open(server.url(), "editor");
        browser.run("SELECT call_type, median(duration) AS on_a_phone FROM cdr GROUP BY call_type");
        browser.sees(".grid", "roaming");
        browser.click("Schema");
        browser.sees(".tree", "subscribers");
        browser.assertFitsTheScreen("phone-editor");
        browser.click("Plan and timings");
        browser.sees("main", "HashAggregate");
        browser.assertFitsTheScreen("phone-statement");

        for (String page : List.of("Running", "Advice", "History")) {
            browser.click(page);
            browser.sees("h1", page);
            browser.assertFitsTheScreen("phone-" + page);
        }
        browser.sees(".statement", "AS on_a_phone");
        assertThat(browser.all(".statement code").get(0).getSize().getWidth()).isGreaterThan(300);
    }
}

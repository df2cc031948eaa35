package io.carbide.ingest;

import static io.carbide.testing.TestWarehouse.sql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.engine.statement.Identity;
import io.carbide.ingest.LoadPreview.Column;
import io.carbide.ingest.LoadPreview.Refused;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;

class LoadPreviewTest {
    private static LoadPreview preview(Identity sender, String table, String text, String... options) {
        return TestLoads.run(
                        sender, table, text.getBytes(UTF_8), ArrayUtils.addAll(options, "dry-run", "return-preview"))
                .preview()
                .orElseThrow();
    }

    @Test
    void showsTheValuesAsTheyWouldBeStoredAndTheBadRowsAsTheyWereWritten() {
        LoadPreview preview = preview(
                Identity.OWNER,
                "previewed",
                "Day;Price;At;Note\n04.03.2025;1,5;2025-03-04 17:45Z;" + "x".repeat(300)
                        + "\n30.02.2025;;;b\n05.03.2025;2;;\n",
                "create",
                "decimal-mark=comma",
                "types=day DATE",
                "max-bad-rows=1");

        assertThat(preview.columns())
                .containsExactly(
                        new Column("day", "DATE"),
                        new Column("price", "DECIMAL(18,2)"),
                        new Column("at", "TIMESTAMP"),
                        new Column("note", "STRING"));
        assertThat(preview.rows())
                .containsExactly(
                        List.of("2025-03-04", "1.50", "2025-03-04 17:45:00", "x".repeat(200) + "\u2026"),
                        Arrays.asList("2025-03-05", "2.00", null, null));
        assertThat(preview.badRows())
                .containsExactly(new Refused(
                        "in",
                        3,
                        "column day: '30.02.2025' is an impossible date or time",
                        Arrays.asList("30.02.2025", null, null, "b")));
        assertThat(sql("SHOW TABLES LIKE 'previewed'")).isEmpty();
    }

    @Test
    void isShortAndDoesNotSearchFarForGoodRows() {
        sql("CREATE TABLE previewed_long (n INT)");
        String[] lenient = {"max-bad-rows=2000", "return-rejects"};

        assertThat(preview(Identity.OWNER, "previewed_long", "n\n" + "1\n".repeat(30))
                        .rows())
                .hasSize(10);
        LoadPreview late = preview(Identity.OWNER, "previewed_long", "n\n1\n" + "x\n".repeat(1500) + "2\n", lenient);
        assertThat(late.rows()).containsExactly(List.of("1"));
        assertThat(late.badRows()).hasSize(50);
    }

    @Test
    void showsDefaultsOnlyToThoseWhoMayReadTheTable() {
        sql("CREATE TABLE previewed_rates (n INT, rate INT DEFAULT 42)");
        sql("GRANT INSERT ON previewed_rates TO previewer");

        assertThat(preview(Identity.OWNER, "previewed_rates", "n\n1\n").rows()).containsExactly(List.of("1", "42"));
        assertThat(preview(new Identity("previewer", false, ""), "previewed_rates", "n\n1\n")
                        .rows())
                .containsExactly(List.of("1"));
    }

    @Test
    void needsADryRun() {
        assertThatThrownBy(() -> TestLoads.load("previewed_never", "n\n1\n", "create", "return-preview"))
                .hasMessageContaining("--return-preview needs --dry-run");
    }
}

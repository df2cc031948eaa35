package io.carbide.ingest;

import static io.carbide.ingest.TestLoads.load;
import static io.carbide.ingest.TestLoads.rowsOf;
import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.engine.statement.Identity;
import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.RetainedResults;
import io.carbide.testing.TestWarehouse;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PurgedLoadsTest {
    private final StateDatabase state = TestWarehouse.shared().store().state();

    private String storedNotes() {
        return state.read(
                handle -> handle.select("SELECT payload FROM manifest_note UNION ALL SELECT payload FROM commit_note")
                        .mapTo(String.class)
                        .list()
                        .toString());
    }

    @Test
    void aPurgeErasesWhatLoadsQuoteAndKeepsTheirLabels() {
        sql("CREATE TABLE purged_loads (email STRING, n INT)");
        String file = "email,n\na,1\n5,named@ex.com\n";
        LoadReport first = load("purged_loads", file, "label=d1", "max-bad-rows=5");
        load("purged_loads", "email,n\n9.87654E+15,2\n5,unlabelled@ex.com\n", "max-bad-rows=5");
        load("purged_loads", "email,n\nc,3\n5,undone@ex.com\n", "label=d2", "max-bad-rows=5");
        sql("RESTORE TABLE purged_loads TO VERSION AS OF 3");
        String[] values = {"named@ex.com", "unlabelled@ex.com", "9.87654E+15", "undone@ex.com"};
        assertThat(storedNotes()).contains(values);

        sql("PURGE TABLE purged_loads");

        assertThat(storedNotes()).doesNotContain(values);
        LoadReport again = load("purged_loads", file, "label=d1", "max-bad-rows=5");
        assertThat(again.repeat()).isTrue();
        assertThat(again.id()).isEqualTo(first.id());
        assertThat(again.badRows()).isOne();
        assertThat(again.badRowExamples()).isEmpty();
        assertThat(again.warnings()).singleElement().asString().contains("PURGE");
        assertThat(rowsOf("purged_loads")).containsExactly("9.87654E+15|2", "a|1");
        assertThatThrownBy(() -> load("purged_loads", "email,n\nb,2\n", "label=d1"))
                .hasMessageContaining("different content (1 row from in)");
    }

    @Test
    void aListingHasNothingOfATableThatItsUserMayNotRead() {
        sql("CREATE TABLE purged_unseen (n INT)");
        load("purged_unseen", "n\n1\n", "label=unseen");
        Request labels = Request.of("SELECT label FROM system.loads WHERE table_name = 'purged_unseen'")
                .withIdentity(new Identity("purge_bystander", false, ""));
        try (Reply listing = TestWarehouse.shared().execute(labels)) {
            List<CarbideException> erasures = new ArrayList<>();
            RetainedResults.Handle kept = listing.retain(erasures::add).orElseThrow();
            sql("PURGE TABLE purged_unseen");
            kept.forget();
            assertThat(erasures).isEmpty();
        }
        assertThat(TestWarehouse.rows(labels)).isEmpty();
        sql("GRANT SELECT ON purged_unseen TO purge_bystander");
        assertThat(TestWarehouse.rows(labels)).containsExactly(List.of("unseen"));
    }

    @Test
    void aPurgeErasesWhatTheLastReleaseRecordedAndTheResultsThatListedIt() {
        sql("CREATE TABLE purged_released (n INT)");
        load("purged_released", "n\n1\n", "label=released");
        String payload =
                """
                {"content": "", "fileNames": ["in/email=folder@ex.com/a.csv"], "report": {"id": "1", "table": "default.purged_released",
                "label": "released", "repeat": false, "dryRun": false, "files": 1, "bytes": 4, "rows": 1, "badRows": 1, "rowsRemoved": 0,
                "partitions": 0, "cutTimestamps": 0, "elapsedMs": 5, "ddl": "listed@ex.com", "warnings": ["warned@ex.com"],
                "badRowExamples": ["refused@ex.com"], "rejects": null}}""";
        state.write(handle -> {
            handle.execute("UPDATE manifest_note SET payload = ? WHERE note_key = 'label:released'", payload);
            handle.execute("INSERT INTO commit_note SELECT table_id, kind, note_key, added, payload, committed_at"
                    + " FROM manifest_note WHERE note_key = 'label:released'");
        });
        String names = "SELECT file_names FROM system.loads WHERE table_name = 'purged_released'";
        List<CarbideException> erasures = new ArrayList<>();
        try (Reply listing = TestWarehouse.shared().execute(Request.of(names))) {
            RetainedResults.Handle kept = listing.retain(erasures::add).orElseThrow();
            sql("PURGE TABLE purged_released");
            kept.forget();
        }

        assertThat(erasures).extracting(CarbideException::code).containsExactly(ErrorCode.RESULT_PURGED);
        assertThat(storedNotes()).doesNotContain("folder@ex.com", "listed@ex.com", "warned@ex.com", "refused@ex.com");
        assertThat(sql(names)).containsExactly(List.of("in/email=?/a.csv"));
    }
}

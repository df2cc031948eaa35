package io.carbide.engine;

import static io.carbide.testing.TestWarehouse.sql;
import static io.carbide.testing.TestWarehouse.value;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.testing.TestWarehouse;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.junit.jupiter.api.Test;
import scala.Option;

class CutOffViewTest {
    @Test
    void aViewThatWasStoredCutOffStillOpens() {
        sql("CREATE TABLE cut_off_rows AS SELECT 7 AS n");
        sql("CREATE VIEW cut_off_view AS SELECT n FROM cut_off_rows");
        ExternalCatalog metastore = TestWarehouse.shared().engine().metastore();
        metastore.alterTable(
                withText(metastore.getTable("default", "cut_off_view"), "SELECT n FROM cut_off_rows WHERE"));

        assertThat(value("SHOW CREATE TABLE cut_off_view")).asString().contains("cut_off_rows WHERE");
        assertThat(value("SELECT n FROM cut_off_view")).isEqualTo(7);
    }

    private static CatalogTable withText(CatalogTable view, String text) {
        return view.copy(
                view.identifier(),
                view.tableType(),
                view.storage(),
                view.schema(),
                view.provider(),
                view.partitionColumnNames(),
                view.bucketSpec(),
                view.owner(),
                view.createTime(),
                view.lastAccessTime(),
                view.createVersion(),
                view.properties(),
                view.stats(),
                Option.apply(text),
                view.comment(),
                view.unsupportedFeatures(),
                view.tracksPartitionsInCatalog(),
                view.schemaPreservesCase(),
                view.ignoredProperties(),
                Option.apply(text));
    }
}

package io.carbide.router;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.router.result.Reply;
import io.carbide.router.result.ResultColumn;
import io.carbide.testing.TestWarehouse;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The names of listings' columns. Their rows are in {@code spark-statements.sql}. */
class ReleasedListingsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
            SHOW DATABASES            | namespace
            DESCRIBE DATABASE default | info_name info_value
            SHOW TABLES               | database tableName isTemporary
            SHOW VIEWS                | namespace viewName isTemporary
            DESCRIBE FUNCTION nothing | function_desc
            """)
    void aListingKeepsItsColumns(String statement, String names) {
        try (Reply reply = TestWarehouse.shared().execute(Request.of(statement))) {
            assertThat(reply.columns()).extracting(ResultColumn::name).containsExactly(names.split(" "));
        }
    }
}

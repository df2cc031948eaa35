package io.carbide.table.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.types.DataTypes;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableOptionsTest {
    private static final Column ID = Column.of(1, "id", DataTypes.LongType);
    private static final Column CITY = Column.of(2, "city", DataTypes.StringType);
    private static final TableDefinition TABLE = TableDefinition.of(new TableName("db", "t"), List.of(ID, CITY));

    private static TableOptions given(String value) {
        return new TableOptions(Map.of("key", value));
    }

    private static void assertRefused(ThrowingCallable call, String message) {
        assertThatThrownBy(call).hasMessage(message).isInstanceOfSatisfying(CarbideException.class, e -> assertThat(
                        e.code())
                .isEqualTo(ErrorCode.INVALID_TABLE_DEFINITION));
    }

    @Test
    void aKeyMatchesInAnyCaseAndIsTakenOnce() {
        TableOptions options = given(" Value ");
        assertThat(options.take("KEY")).contains(" Value ");
        assertThat(options.take("key")).isEmpty();
    }

    @Test
    void refusesAKeyThatIsGivenInTwoCases() {
        assertRefused(
                () -> new TableOptions(new TreeMap<>(Map.of("KEY", "1", "key", "1"))),
                "The property key is given twice");
    }

    @Test
    void aCountRunsFromOneToItsLimit() {
        assertThat(given("1").takeCount("KEY", 10)).contains(1);
        assertThat(given(" 10 ").takeCount("KEY", 10)).contains(10);
        assertThat(given("1").takeCount("OTHER", 10)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1", "11", "1.0", "ten", "", "4294967297"})
    void refusesAnyOtherCount(String text) {
        assertRefused(
                () -> given(text).takeCount("KEY", 10), "KEY must be a whole number from 1 to 10, not '" + text + "'");
    }

    @Test
    void aFlagIsTrueOrFalse() {
        assertThat(given(" TRUE ").takeFlag("KEY")).contains(true);
        assertThat(given("False").takeFlag("KEY")).contains(false);
        assertRefused(() -> given("yes").takeFlag("KEY"), "KEY must be true or false, not 'yes'");
    }

    @Test
    void aZoneIsARegionOrAnOffset() {
        assertThat(given(" Asia/Tokyo ").takeZone("KEY")).contains(ZoneId.of("Asia/Tokyo"));
        assertThat(given("+05:30").takeZone("KEY")).contains(ZoneOffset.ofHoursMinutes(5, 30));
        assertRefused(
                () -> given("Berlin").takeZone("KEY"), "KEY must be a time zone such as 'Europe/Berlin', not 'Berlin'");
    }

    @Test
    void columnsComeInTheOrderGiven() {
        assertThat(given(" CITY ,id,").takeColumns("KEY", TABLE)).containsExactly(CITY, ID);
        assertThat(given("").takeColumns("KEY", TABLE)).isEmpty();
        assertThat(given("id").takeColumns("OTHER", TABLE)).isEmpty();
    }

    @Test
    void refusesUnknownAndRepeatedColumns() {
        assertRefused(
                () -> given("id, town").takeColumns("KEY", TABLE),
                "KEY names town, which is not a column of the table");
        assertRefused(() -> given("id, ID").takeColumns("KEY", TABLE), "KEY names ID twice");
    }

    @Test
    void takesTheKeysWithAPrefixAndLeavesTheOthers() {
        TableOptions options = new TableOptions(Map.of("Mapping.City", "a", "MAPPING.id", "b", "mappings", "c"));
        assertThat(options.takeAll("mapping.")).containsOnly(entry("City", "a"), entry("id", "b"));
        assertThat(options.takeAll("")).containsOnly(entry("mappings", "c"));
    }
}

package io.carbide.partition.scheme;

import static io.carbide.partition.scheme.Schemes.assertRefused;
import static io.carbide.partition.scheme.Schemes.empty;
import static io.carbide.partition.scheme.Schemes.interval;
import static io.carbide.partition.scheme.Schemes.lists;
import static io.carbide.partition.scheme.Schemes.ranges;
import static io.carbide.partition.scheme.Schemes.withId;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.state.Json;
import io.carbide.store.table.TableDefinition;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

class SchemeTest {
    private static void assertSurvivesStorage(Scheme scheme, DataType type) {
        String stored = Json.write(Level.FIRST.attach(scheme, Schemes.table(type)));
        assertThat(Scheme.of(Json.read(stored, TableDefinition.class))).contains(scheme);
    }

    @Test
    void aTableHasNoSchemeUntilOneIsAttached() {
        assertThat(Levels.of(Schemes.table(DataTypes.IntegerType))).isEmpty();
    }

    @Test
    void rangesAreStoredWithWhatTheyAbsorbed() {
        Partitions partitions = ranges("10, 20, 30");
        assertSurvivesStorage(new Reshape(partitions).dropKeepingRows(withId(partitions, 3)), DataTypes.IntegerType);
    }

    @Test
    void listsAreStoredWithAnyCharacters() {
        assertSurvivesStorage(lists("é, (😀, a\"b\\c), a\0b").scheme(), DataTypes.StringType);
    }

    @Test
    void anIntervalIsStoredWithItsZone() {
        Partitions months = interval("3 months", DataTypes.TimestampType, ZoneId.of("Asia/Tokyo"));
        assertSurvivesStorage(Schemes.written(months, 0L).scheme(), DataTypes.TimestampType);
    }

    @Test
    void aHiveStylePartitionIsStoredWithItsNull() {
        Scheme scheme = empty(Scheme.Kind.HIVE, DataTypes.StringType).scheme();
        assertSurvivesStorage(
                scheme.withPartitions(List.of(Partition.list(1, Collections.singletonList(null)))),
                DataTypes.StringType);
    }

    @Test
    void hasAtMostFiftyThousandPartitions() {
        Scheme full = Scheme.empty(Scheme.Kind.HASH, List.of(1), ZoneOffset.UTC, null, 50_000);
        assertThat(full.partitions().size()).isEqualTo(50_000);
        assertRefused(
                () -> full.withPartitions(Collections.nCopies(50_001, Partition.bare(1))),
                "A table can have at most 50000 partitions, and this one would have 50001");
    }
}

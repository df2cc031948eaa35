package io.carbide.table.hive;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.catalyst.Expressions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HiveLayoutTest {
    private static Object bucketOf(int buckets, Object... keys) {
        return HiveLayout.bucketOf(Stream.of(keys).map(Expressions::literalOf).toList(), buckets)
                .eval(null);
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 000000_0", "12, 0, 000012_0", "7, 1, 000007_0_copy_1", "99999, 23, 099999_0_copy_23"})
    void namesAFileAsHiveDoesAndReadsTheBucketBack(int bucket, int copy, String name) {
        assertThat(HiveLayout.fileName(bucket, copy)).isEqualTo(name);
        assertThat(HiveLayout.bucketOfFile(name)).isEqualTo(bucket);
    }

    @ParameterizedTest
    @ValueSource(strings = {"000010_1", "000010_0.gz", "000010_0_copy_2.snappy.orc"})
    void ignoresTheAttemptAndTheExtension(String name) {
        assertThat(HiveLayout.bucketOfFile(name)).isEqualTo(10);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "_SUCCESS",
                ".000001_0.crc",
                "000001",
                "00001_0",
                "0000001_0",
                "000001_0_copy_",
                "000001_0_part-00000",
                "part-00001.orc"
            })
    void findsNoBucketInAnyOtherName(String name) {
        assertThat(HiveLayout.bucketOfFile(name)).isEqualTo(-1);
    }

    @Test
    void aBucketIsHivesHashWithoutItsSign() {
        // An INT is its own hash, "abc" hashes to 96,354, and each further key is added to 31 times the hash so far.
        assertThat(bucketOf(10, 13)).isEqualTo(3);
        assertThat(bucketOf(10, -1)).isEqualTo(7);
        assertThat(bucketOf(10, "abc")).isEqualTo(4);
        assertThat(bucketOf(100, 2, 5)).isEqualTo(67);
    }
}

package io.carbide.insight.advice;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BucketCountTest {
    @Test
    void givesEachCoreABucketAndKeepsBucketsSmall() {
        assertThat(AdviseBuckets.countFor(100_000, 6, 0)).isEqualTo(8);
        assertThat(AdviseBuckets.countFor(100_000_000, 2, 0)).isEqualTo(64);
        assertThat(AdviseBuckets.countFor(Long.MAX_VALUE, 2, 0)).isEqualTo(1024);
    }

    @Test
    void isAMultipleOfTheOtherTables() {
        assertThat(AdviseBuckets.countFor(100_000, 8, 6)).isEqualTo(6);
        assertThat(AdviseBuckets.countFor(30_000_000, 8, 6)).isEqualTo(24);
    }
}

package io.carbide.service.cli;

import static org.apache.commons.io.FileUtils.ONE_GB;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClassArchiveRoomTest {
    @Test
    void aSecondProcessIsStartedOnlyWhereTheHeapLeavesRoomForIt() {
        assertThat(ClassArchive.fitsBeside(2 * ONE_GB, 4 * ONE_GB)).isTrue();
        assertThat(ClassArchive.fitsBeside(ONE_GB, 2 * ONE_GB)).isFalse();
        assertThat(ClassArchive.fitsBeside(7 * ONE_GB, 8 * ONE_GB)).isFalse();
        assertThat(ClassArchive.fitsBeside(16 * ONE_GB, 8 * ONE_GB)).isFalse();
    }
}

package io.carbide.table;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.carbide.state.error.CarbideException;
import io.carbide.store.file.DataFileWriter;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class DirectWriteTest {
    /** CarbonData's load pipeline hands rows to another thread through a queue, where they can stall for minutes. */
    @Test
    void rowsReachTheFileWriterOnTheTasksOwnThread() {
        sql("CREATE TABLE direct (s STRING) PARTITIONED BY (c INT)");
        CarbideException refusal = catchThrowableOfType(
                CarbideException.class, () -> sql("INSERT INTO direct SELECT '@NU#LL$!', id FROM range(1)"));
        assertThat(Arrays.stream(refusal.getStackTrace()).map(StackTraceElement::getClassName))
                .containsSubsequence(DataFileWriter.class.getName(), "org.apache.spark.executor.Executor$TaskRunner")
                .noneMatch(name -> name.startsWith("org.apache.carbondata.processing.loading"));
    }
}

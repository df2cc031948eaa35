package io.carbide.engine.runaway;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.released.KeepAnswers;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.RLike;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.storage.DiskBlockObjectWriter;
import org.apache.spark.storage.memory.MemoryStore;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.collection.unsafe.sort.RadixSort;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fails when Spark moves or renames the code that is listed by name. */
class SafePointsTest {
    @ParameterizedTest
    @ValueSource(
            classes = {
                RLike.class,
                HashAggregateExec.class,
                BroadcastNestedLoopJoinExec.class,
                WindowExec.class,
                GenerateExec.class,
                ExpandExec.class,
                RadixSort.class
            })
    void expressionsAndOperatorsAreListed(Class<?> type) {
        assertThat(type.getName()).matches(SafePoints.EXPRESSION_OR_OPERATOR);
    }

    @Test
    void plainComputingIsListedAndWritingIsNot() {
        assertThat(Stream.of(UTF8String.class, Platform.class, Decimal.class, DateTimeUtils.class, KeepAnswers.class)
                        .map(Class::getName))
                .allMatch(SafePoints.COMPUTING.asMatchPredicate());
        assertThat(DiskBlockObjectWriter.class.getName())
                .doesNotMatch(SafePoints.COMPUTING)
                .doesNotMatch(SafePoints.EXPRESSION_OR_OPERATOR);
    }

    @Test
    void theEvictionOfOtherStatementsBlocksIsKnown() {
        assertThat(MemoryStore.class.getMethods())
                .extracting(Method::getName)
                .containsAnyElementsOf(SafePoints.NEVER_WITHIN);
    }
}

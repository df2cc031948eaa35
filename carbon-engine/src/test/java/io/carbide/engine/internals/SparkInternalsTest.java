package io.carbide.engine.internals;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.RuleExecutor;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SubqueryExec$;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec$;
import org.apache.spark.sql.execution.joins.LongToUnsafeRowMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import scala.concurrent.impl.ExecutionContextImpl;

/** Fails when Spark changes something that Carbide knows only by its name. It asks a Spark that has none of Carbide's rules. */
class SparkInternalsTest {
    private static SparkSession spark;

    @BeforeAll
    static void start(@TempDir Path folder) {
        spark = SparkSession.builder()
                .master("local[1]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.sql.warehouse.dir", folder.toString())
                .getOrCreate();
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    @Test
    void everyRuleThatCarbideStandsBesideIsInSpark() {
        List<RuleExecutor<LogicalPlan>.Batch> analysis =
                Scala.list(spark.sessionState().analyzer().batches());
        List<RuleExecutor<LogicalPlan>.Batch> optimization =
                Scala.list(spark.sessionState().optimizer().batches());
        assertThat(Stream.concat(analysis.stream(), optimization.stream())
                        .flatMap(batch -> Scala.list(batch.rules()).stream())
                        .flatMap(rule -> SparkRule.of(rule).stream()))
                .contains(SparkRule.values());
        assertThat(analysis.stream().map(batch -> batch.name()))
                .containsSubsequence(SparkRule.RESOLUTION_BATCH, SparkRule.POST_HOC_BATCH);
    }

    @Test
    void aFaultInAViewIsToldFromOneInTheStatement() {
        spark.sql("CREATE TEMPORARY VIEW base AS SELECT 1 AS k");
        spark.sql("CREATE TEMPORARY VIEW above AS SELECT k FROM base");
        spark.sql("DROP VIEW base");
        assertThat(SparkFrames.aroseInView(catchThrowable(() -> spark.sql("SELECT * FROM above"))))
                .isTrue();
        assertThat(SparkFrames.aroseInView(catchThrowable(() -> spark.sql("SELECT * FROM base"))))
                .isFalse();
    }

    @Test
    void aBadValueIsToldFromAFaultOfCarbides() {
        Throwable badPattern =
                catchThrowable(() -> spark.sql("SELECT split('a', '(')").collect());
        assertThat(SparkFrames.aroseInExpression(badPattern)).isTrue();
        assertThat(SparkFrames.aroseInExpression(new IllegalArgumentException()))
                .isFalse();
    }

    @Test
    void aJoinsTableIsKnownByItsFrames() {
        Throwable inTable = catchThrowable(() -> new LongToUnsafeRowMap(null, 1 << 30, false));
        assertThat(SparkFrames.aroseInJoinTable(inTable)).isTrue();
        assertThat(SparkFrames.aroseInJoinTable(new OutOfMemoryError())).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void someOperatorOfAShuffleHasEachMetric(SparkMetric metric) {
        SparkPlan plan = spark.range(10).repartition(2).queryExecution().executedPlan();
        assertThat(Plans.findExecuted(plan, SparkPlan.class))
                .anyMatch(operator -> metric.of(operator).isPresent());
    }

    @Test
    void hivesRowsAreStillStagedInTheMethodOfThatName() {
        assertThat(org.apache.spark.sql.hive.execution.SaveAsHiveFile.class.getMethods())
                .extracting(Method::getName)
                .contains(SparkFrames.STAGE_HIVE_ROWS);
    }

    @Test
    void thePoolsOfSubqueriesAndBroadcastsCanBeWidened() {
        WaitingThreads.widenPools();
        assertThat(Stream.of(
                                SubqueryExec$.MODULE$.executionContext(),
                                BroadcastExchangeExec$.MODULE$.executionContext())
                        .map(pool -> (ThreadPoolExecutor) ((ExecutionContextImpl) pool).executor()))
                .allMatch(threads -> threads.getMaximumPoolSize() > 128);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spark.executor.memory",
                "spark.kryo.unsafe",
                "spark.network.timeout",
                "spark.ui.retainedJobs",
                "spark.ui.port",
                "spark.sql.ansi.enabled",
                "spark.sql.warehouse.dir",
                "spark.sql.hive.convertMetastoreOrc"
            })
    void settingsOfEachFamilyAreDeclared(String key) {
        assertThat(SparkConfigs.find(key)).isPresent();
        assertThat(SparkConfigs.find(key + "s")).isEmpty();
    }

    @Test
    void carbonDatasPageHasTheMembersThatAWriteCalls() {
        // With no model the constructor fails, which it can only do once it has been found.
        assertThat(catchThrowable(() -> TablePages.newCarrier(null)))
                .hasRootCauseInstanceOf(NullPointerException.class);
    }
}

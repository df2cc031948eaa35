package io.carbide.benchmark;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/** The suites by name, in an order in which none disturbs a later one. */
enum Suite {
    LOAD(LoadSuites::csv),
    LOOKUP(LookupSuites::byCaller),
    REPORT(ReportSuites::byMonth),
    /** The quick part of the next, which runs only if it is named. */
    PANELS(DashboardSuite::panels),
    DASHBOARD(DashboardSuite::all),
    MAPPING(LoadSuites::mappingCost),
    REGION(ReportSuites::byCell),
    LEARNED(LearnedSuite::oneCell),
    LEVELS(LevelSuite::dayOfRegion),
    JOIN(ReportSuites::bucketJoin),
    BUCKETS(OptimizerSuites::bucketJoins),
    ANALYZE(OptimizerSuites::refresh),
    TPCH(TpchSuites::tpch),
    SNOWFLAKE(TpchSuites::snowflake),
    INDEX(LookupSuites::bySecondKey),
    TEXT(TextSuite::rareWord),
    AREA(AreaSuite::boxes),
    PRESTO(PrestoSuite::preparedLookup),
    PARTITIONS(GrowthSuites::manyPartitions),
    DAYS(GrowthSuites::lookupInDays),
    SCALE(GrowthSuites::moreRows),
    RANGE(GrowthSuites::dailyPartitions),
    DAILY(GrowthSuites::manyLoads),
    SECURE(SecureSuite::lookup),
    STREAM(GrowthSuites::largeResult),
    KAFKA(KafkaSuite::steadyFeed),
    CHANGES(ChangeSuite::all),
    RESTART(RestartSuite::firstAnswer),
    BACKUP(BackupSuite::insertMeanwhile),
    /** Needs MinIO, and so runs only if it is named. */
    S3(ObjectStoreSuite::lookups),
    MANIFEST(ManifestSuite::manyFiles);

    static final Set<Suite> WITH_TRINO = EnumSet.of(LOOKUP, REPORT, TPCH, SNOWFLAKE);

    private final Consumer<Bench> body;

    Suite(Consumer<Bench> body) {
        this.body = body;
    }

    void run(Bench bench) {
        body.accept(bench);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

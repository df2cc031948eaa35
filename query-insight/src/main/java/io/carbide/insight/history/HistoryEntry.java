package io.carbide.insight.history;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.Viewer;
import io.carbide.insight.diagnosis.Finding;
import io.carbide.insight.diagnosis.TableUse;
import io.carbide.insight.diagnosis.Trace;
import io.carbide.router.event.HistoryConfig;
import io.carbide.router.event.Outcome;
import io.carbide.router.masking.MaskedStatement;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.RowFactory;
import org.jspecify.annotations.Nullable;

/** A statement as history stores it. The names of the components are part of the stored format. */
public record HistoryEntry(
        String id,
        long startedAt,
        String user,
        @Nullable String impersonator,
        String application,
        String statement,
        @Nullable String parameters,
        String fingerprint,
        List<String> engines,
        double queuedMs,
        double elapsedMs,
        long rows,
        int partitionsRead,
        int partitionsTotal,
        @Nullable String errorCode,
        @Nullable String errorMessage,
        List<TableUse> tables,
        boolean selection,
        List<Finding> findings) {
    static final String COLUMNS =
            """
            id STRING, started_at TIMESTAMP, `user` STRING, application STRING, statement STRING, parameters STRING,
            fingerprint STRING, route STRING, engines_tried STRING, queued_ms DOUBLE, elapsed_ms DOUBLE,
            row_count BIGINT, partitions_read INT, partitions_total INT, error_code STRING, error_message STRING,
            scans ARRAY<STRUCT<table_name: STRING, partition_ids: STRING, partitions_total: INT>>,
            findings ARRAY<STRUCT<kind: STRING, message: STRING, remedy: STRING>>, impersonated_by STRING""";

    private static final int MAX_NAME = 200;

    public HistoryEntry {
        // Stored entries may lack these.
        tables = Objects.requireNonNullElse(tables, List.of());
        findings = Objects.requireNonNullElse(findings, List.of());
    }

    /** An entry that is still without what the statement's trace tells. */
    static HistoryEntry of(Outcome outcome, HistoryConfig config) {
        Outcome.Source source = outcome.source();
        Optional<ErrorCode> code = outcome.failure().map(CarbideException::code);
        MaskedStatement masked = code.equals(Optional.of(ErrorCode.SYNTAX_ERROR))
                ? MaskedStatement.ofMalformed(source.text())
                : MaskedStatement.of(source.text());
        boolean masks = config.masksLiterals();
        return new HistoryEntry(
                outcome.id(),
                outcome.startedAt().toEpochMilli(),
                StringUtils.abbreviate(source.sender().user(), MAX_NAME),
                Strings.emptyToNull(source.sender().impersonator()),
                StringUtils.abbreviate(source.application(), MAX_NAME),
                masks ? masked.text() : shorten(source.text().sql()),
                masks || source.parameters().isEmpty()
                        ? null
                        : shorten(Arrays.deepToString(source.parameters().toArray())),
                masked.fingerprint(source.application()),
                outcome.engines(),
                outcome.queuedMs(),
                outcome.elapsedMs(),
                outcome.rows(),
                outcome.partitionsRead(),
                outcome.partitionsTotal(),
                code.map(ErrorCode::name).orElse(null),
                outcome.failure()
                        .map(failure -> shorten(String.valueOf(failure.getMessage())))
                        .map(message -> masks ? MaskedMessages.mask(message, masked.words()) : message)
                        .orElse(null),
                List.of(),
                false,
                List.of());
    }

    HistoryEntry with(Trace.Report report) {
        return new HistoryEntry(
                id,
                startedAt,
                user,
                impersonator,
                application,
                statement,
                parameters,
                fingerprint,
                engines,
                queuedMs,
                elapsedMs,
                rows,
                partitionsRead,
                partitionsTotal,
                errorCode,
                errorMessage,
                report.tables(),
                report.isSelection(),
                report.findings());
    }

    /** The last one tried, or empty if the statement failed before any. */
    public String route() {
        return engines.isEmpty() ? "" : engines.get(engines.size() - 1);
    }

    private static String shorten(String text) {
        return StringUtils.abbreviate(text, MaskedStatement.MAX_TEXT);
    }

    public boolean isLookup() {
        return engines.equals(List.of("lookup"));
    }

    /** Which partitions were read tells of the partition column, so that takes the right to read the whole table. */
    void addTo(Result.Builder table, Viewer viewer) {
        table.row(
                id,
                Instant.ofEpochMilli(startedAt),
                user,
                application,
                statement,
                parameters,
                fingerprint,
                Iterables.getLast(engines, null),
                String.join(", ", engines),
                queuedMs,
                elapsedMs,
                rows,
                partitionsRead,
                partitionsTotal,
                errorCode,
                errorMessage,
                tables.stream()
                        .filter(use -> viewer.readsTable(
                                StringUtils.substringBefore(use.table(), '.'),
                                StringUtils.substringAfter(use.table(), '.')))
                        .map(use -> RowFactory.create(use.table(), use.partitions(), use.partitionsTotal()))
                        .toArray(),
                findings.stream()
                        .map(finding -> RowFactory.create(finding.kind().label(), finding.message(), finding.remedy()))
                        .toArray(),
                impersonator);
    }
}

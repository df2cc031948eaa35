package io.carbide.governance.lineage;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.SystemTable;
import io.carbide.engine.statement.Viewer;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.lineage.StatementLineage.Run;
import io.carbide.governance.usage.PlanUsage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lineage as {@code system} tables. Users see their own statements, and the links and columns that they know of. */
public record LineageTables(Lineage lineage) {
    private static final String ENDS = "source_database STRING, source_table STRING, source_column STRING,"
            + " target_database STRING, target_table STRING, target_column STRING";

    private static final DataName NOWHERE = DataName.ofDatabase("");

    public List<SystemTable> all() {
        return List.of(
                SystemTable.forEveryUser("lineage", this::statements),
                SystemTable.forEveryUser("table_lineage", this::tables),
                SystemTable.forEveryUser("column_lineage", this::columns),
                SystemTable.forEveryUser("column_usage", this::usage));
    }

    private Result statements(Viewer viewer) {
        Result.Builder table = Result.table(
                "query_id STRING, ended_at TIMESTAMP, `user` STRING, operation STRING, " + ENDS + ", relation STRING");
        for (Lineage.Repeated repeated : lineage.recent()) {
            List<List<@Nullable Object>> rows = rowsOf(repeated.statement());
            for (Run run : Iterables.filter(repeated.runs(), each -> viewer.seesWorkOf(each.user()))) {
                List<Object> head = List.of(
                        run.queryId(),
                        Instant.ofEpochMilli(run.endedAt()),
                        run.user(),
                        repeated.statement().operation().name());
                rows.forEach(row ->
                        table.row(Stream.concat(head.stream(), row.stream()).toArray()));
            }
        }
        return table.build();
    }

    private static List<List<@Nullable Object>> rowsOf(StatementLineage statement) {
        DataName target = Objects.requireNonNullElse(statement.target(), NOWHERE);
        List<List<@Nullable Object>> rows = new ArrayList<>();
        (statement.sources().isEmpty() ? Set.of(NOWHERE) : statement.sources())
                .forEach(source -> rows.add(row(source, target, "TABLE")));
        statement
                .flows()
                .forEach(flow -> rows.add(row(
                        flow.source(),
                        target.withColumn(flow.column()),
                        flow.derivation().name())));
        statement.uses().stream()
                .filter(use -> use.purpose() != PlanUsage.Purpose.SELECT)
                .forEach(use -> rows.add(row(use.column(), target, use.purpose().name())));
        return rows;
    }

    private static List<@Nullable Object> row(DataName source, DataName target, String relation) {
        return Stream.of(
                        source.database(),
                        source.table(),
                        source.column(),
                        target.database(),
                        target.table(),
                        target.column(),
                        relation)
                .<@Nullable Object>map(Strings::emptyToNull)
                .toList();
    }

    private Result tables(Viewer viewer) {
        Result.Builder table =
                Result.table("source_database STRING, source_table STRING, target_database STRING, target_table STRING,"
                        + " operation STRING, statements BIGINT, last_at TIMESTAMP");
        lineage.links(viewer)
                .forEach(link -> table.row(
                        Strings.emptyToNull(link.source().database()),
                        link.source().table(),
                        Strings.emptyToNull(link.target().database()),
                        link.target().table(),
                        link.operation().name(),
                        link.statements(),
                        Instant.ofEpochMilli(link.lastAt())));
        return table.build();
    }

    private Result columns(Viewer viewer) {
        Result.Builder table = Result.table(ENDS + ", relation STRING");
        for (Link link : lineage.links(viewer)) {
            link.flows()
                    .forEach(flow -> table.row(row(
                                    flow.source(),
                                    link.target().withColumn(flow.column()),
                                    flow.derivation().name())
                            .toArray()));
            link.uses()
                    .forEach(use -> table.row(
                            row(use.column(), link.target(), use.purpose().name())
                                    .toArray()));
        }
        return table.build();
    }

    private Result usage(Viewer viewer) {
        Result.Builder table = Result.table(
                "database_name STRING, table_name STRING, column_name STRING, purpose STRING, statements BIGINT, last_at TIMESTAMP");
        lineage.usage(viewer)
                .forEach(used -> table.row(
                        used.column().database(),
                        used.column().table(),
                        used.column().column(),
                        used.purpose().name(),
                        used.statements(),
                        Instant.ofEpochMilli(used.lastAt())));
        return table.build();
    }
}

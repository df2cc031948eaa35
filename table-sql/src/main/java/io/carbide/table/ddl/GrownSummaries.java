package io.carbide.table.ddl;

import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.summary.SameMeaning;
import io.carbide.store.summary.Summary;
import io.carbide.store.summary.SummaryKind;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import java.util.ArrayList;
import java.util.List;

/** Lets a table's summaries follow a column whose structs have gained fields or comments, unless that would change their answers. */
final class GrownSummaries {
    private GrownSummaries() {}

    /**
     * After a new field a summary's expressions find the others at new positions, so it takes a new id and upkeep builds its side files again.
     * Until then queries read the rows.
     *
     * @param table has the grown column
     */
    static TableDefinition follow(Column grown, TableDefinition table, long version, StatementContext context) {
        List<Summary> summaries = new ArrayList<>();
        for (Summary old : Summary.of(table)) {
            Summary next = new Summary(
                    old.database(),
                    old.name(),
                    old.columnMissingFrom(table).isEmpty() ? old.id() : "v" + version + "s" + summaries.size(),
                    old.sql(),
                    old.zone(),
                    old.ansi(),
                    old.columns().stream()
                            .map(column -> column.id() == grown.id() ? column.withType(grown.type()) : column)
                            .toList());
            requireValid(next, grown, context);
            if (!SameMeaning.holds(old, next, context.session())) {
                throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                        "The new fields of %s could change the answers of the materialized view %s, which uses a whole struct or"
                                + " takes its fields by position. Drop the view first",
                        grown.name(), old.fullName());
            }
            summaries.add(next);
        }
        return Summary.attach(summaries, table);
    }

    private static void requireValid(Summary summary, Column grown, StatementContext context) {
        try {
            SummaryKind.of(summary, context.session());
        } catch (Exception e) {
            // Spark's AnalysisException is checked, but Scala does not declare it.
            throw new CarbideException(
                    ErrorCode.INVALID_TABLE_DEFINITION,
                    "The query of the materialized view %s would not fit the new fields of %s. Drop the view first"
                            .formatted(summary.fullName(), grown.name()),
                    null,
                    e);
        }
    }
}

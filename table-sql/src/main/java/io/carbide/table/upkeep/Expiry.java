package io.carbide.table.upkeep;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.scheme.Level;
import io.carbide.partition.scheme.Levels;
import io.carbide.partition.scheme.Partitions;
import io.carbide.partition.scheme.Reshape;
import io.carbide.partition.scheme.Scheme;
import io.carbide.store.Transaction;
import io.carbide.store.file.FilePart;
import io.carbide.store.table.Column;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.ValueSet;
import io.carbide.table.write.Retention;
import io.carbide.table.write.TableWriter;
import java.time.Duration;
import java.time.Instant;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.LessThan;

/** Removes the rows that a table's retention no longer keeps, and the range partitions that only such rows fit. */
public final class Expiry {
    private Expiry() {}

    public static void apply(Transaction transaction, StatementContext context) {
        Retention.of(transaction.definition()).ifPresent(retention -> {
            Column column = transaction.definition().column(retention.column());
            Object oldest = retention.oldestKept(column.type(), Instant.now());
            ValueSet expired = column.domain().lessThan(oldest);
            Levels.of(transaction.definition()).ifPresent(levels -> levels.present().stream()
                    .filter(level -> levels.at(level).scheme().kind() == Scheme.Kind.RANGE
                            && levels.at(level).column().equals(column))
                    .forEach(level -> dropPartitions(transaction, levels, level, expired)));
            if (!FilePart.matching(
                            transaction.keptFiles(),
                            Constraint.within(column.id(), expired),
                            transaction.base().cache())
                    .isEmpty()) {
                new TableWriter(transaction, context)
                        .delete(new LessThan(
                                UnresolvedAttribute.quoted(column.name()), Expressions.literal(oldest, column.type())));
            }
        });
    }

    private static void dropPartitions(Transaction transaction, Levels levels, Level level, ValueSet expired) {
        Partitions partitions = levels.at(level);
        // Without an interval, a scheme needs one bound.
        int fewest = partitions.scheme().interval() == null ? 2 : 1;
        int count = 0;
        while (partitions.size() - count > fewest
                && partitions.valuesAt(count + 1).subtract(expired).isEmpty()) {
            count++;
        }
        transaction.retire(
                levels.filesOf(level, partitions.scheme().partitions().subList(1, count + 1), transaction.keptFiles()));
        transaction.define(level.attach(new Reshape(partitions).dropLowest(count), transaction.definition()));
    }

    /** A hundredth of the period, so that a row is never long overdue and a partition is not rewritten too often. */
    static Duration checkInterval(Retention retention) {
        Instant now = Instant.now();
        return ObjectUtils.min(
                Duration.between(retention.cutoff(now).toInstant(), now).dividedBy(100), Duration.ofDays(1));
    }
}

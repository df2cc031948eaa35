package io.carbide.table.ddl;

import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.scheme.Level;
import io.carbide.partition.scheme.Levels;
import io.carbide.partition.scheme.Partition;
import io.carbide.partition.scheme.Partitions;
import io.carbide.partition.scheme.Reshape;
import io.carbide.partition.scheme.Scheme;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Transaction;
import io.carbide.store.file.FilePart;
import io.carbide.store.table.DataFile;
import io.carbide.store.values.Constraint;
import io.carbide.table.write.TableWriter;
import java.util.List;

/** Reshapes one level of a table's partitions, and moves or removes the rows that this concerns. */
final class LevelChange {
    private final Level level;
    private final Transaction transaction;
    private final StatementContext context;
    private final Levels levels;
    private final Reshape reshape;

    LevelChange(Level level, Transaction transaction, StatementContext context) {
        this.level = level;
        this.transaction = transaction;
        this.context = context;
        this.levels = Levels.require(transaction.base());
        this.reshape = new Reshape(levels.at(level));
    }

    Partitions partitions() {
        return levels.at(level);
    }

    Reshape reshape() {
        return reshape;
    }

    void add(List<List<String>> groups) {
        if (groups.isEmpty()) {
            return;
        }
        Partitions before = partitions();
        Partitions after = new Partitions(reshape.add(groups), transaction.definition());
        define(after.scheme());
        Constraint moved =
                Constraint.within(before.scheme().column(), before.valuesAt(0).subtract(after.valuesAt(0)));
        List<FilePart> parts = FilePart.matching(
                filesOf(before.get(0)), moved, transaction.base().cache());
        new TableWriter(transaction, context)
                .rewrite(parts.stream().map(FilePart::file).distinct().toList());
    }

    void split(Partition partition, List<List<String>> groups) {
        define(reshape.split(partition, groups));
        new TableWriter(transaction, context).rewrite(filesOf(partition));
    }

    void dropKeepingRows(Partition partition) {
        defineWithout(partition, reshape.dropKeepingRows(partition));
    }

    void dropWithRows(Partition partition) {
        defineWithout(partition, reshape.dropWithRows(partition));
        transaction.retire(filesOf(partition));
    }

    private void defineWithout(Partition dropped, Scheme scheme) {
        if (scheme.partitions().size() == 1 && scheme.interval() == null) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "Partition %d is the only one besides the default; add another first", dropped.id());
        }
        define(scheme);
    }

    private void define(Scheme scheme) {
        transaction.define(level.attach(scheme, transaction.definition()));
    }

    private List<DataFile> filesOf(Partition partition) {
        return levels.filesOf(level, List.of(partition), transaction.base().files());
    }
}

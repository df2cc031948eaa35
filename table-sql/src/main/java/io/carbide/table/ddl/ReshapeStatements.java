package io.carbide.table.ddl;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.scheme.Bound;
import io.carbide.partition.scheme.Partition;
import io.carbide.partition.scheme.Partitions;
import io.carbide.partition.scheme.Reshape;
import io.carbide.partition.scheme.Scheme;
import io.carbide.partition.scheme.ValueLists;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.TableStore;
import io.carbide.store.Transaction;
import io.carbide.store.file.FilePart;
import io.carbide.store.values.Constraint;
import io.carbide.table.write.Alteration;
import io.carbide.table.write.TableWriter;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * <pre>
 * ALTER TABLE t ADD PARTITION ('bound or values', ...)
 * ALTER TABLE t SPLIT PARTITION { (id) | FOR ('value') } INTO ('bound or values', ...)
 * ALTER TABLE t DROP PARTITION { (id) | FOR ('value') } [WITH DATA]
 * </pre>
 */
public final class ReshapeStatements implements StatementParser {
    private final TableStore store;

    public ReshapeStatements(TableStore store) {
        this.store = store;
    }

    @Override
    public Optional<Command> parse(Tokens tokens) {
        if (!tokens.accept("ALTER", "TABLE")) {
            return Optional.empty();
        }
        List<String> table = tokens.qualifiedName();
        // A name after the parenthesis begins Spark's own form, for Hive-style partitions.
        Alteration alteration;
        if (!tokens.isAtName(3) && tokens.accept("ADD", "PARTITION")) {
            List<List<String>> groups = groups(tokens);
            alteration = (transaction, context) -> add(groups, transaction, context);
        } else if (tokens.accept("SPLIT", "PARTITION")) {
            Function<Partitions, Partition> source = partition(tokens);
            tokens.expect("INTO");
            List<List<String>> groups = groups(tokens);
            alteration = (transaction, context) -> split(source, groups, transaction, context);
        } else if (!tokens.isAtName(3) && tokens.accept("DROP", "PARTITION")) {
            Function<Partitions, Partition> dropped = partition(tokens);
            boolean withData = tokens.accept("WITH", "DATA");
            alteration = (transaction, context) -> drop(dropped, withData, transaction);
        } else {
            return Optional.empty();
        }
        tokens.expectEnd();
        return Alteration.of(store, table, alteration);
    }

    private static List<List<String>> groups(Tokens tokens) {
        return tokens.parenthesized(tokens::string).stream()
                .flatMap(text -> ValueLists.parse(text).stream())
                .toList();
    }

    private static Function<Partitions, Partition> partition(Tokens tokens) {
        boolean isByValue = tokens.accept("FOR");
        tokens.expect("(");
        String text = isByValue && tokens.isAtString() ? tokens.string() : String.valueOf(tokens.integer());
        tokens.expect(")");
        if (isByValue) {
            return partitions -> partitions
                    .holding(Bound.parse(
                                    text,
                                    partitions.column(),
                                    partitions.scheme().zoneId())
                            .key(partitions.column().domain()))
                    .orElseThrow(() -> ErrorCode.INVALID_PARTITION.error("No partition holds '%s'", text));
        }
        return partitions -> partitions.scheme().partitions().stream()
                .filter(partition -> partition.id() == Long.parseLong(text))
                .findAny()
                .orElseThrow(
                        () -> ErrorCode.INVALID_PARTITION.error("There is no partition %s; see SHOW PARTITIONS", text));
    }

    private static Partitions partitionsOf(Transaction transaction) {
        return Partitions.of(transaction.base())
                .orElseThrow(() -> ErrorCode.INVALID_PARTITION.error(
                        "Table %s is not partitioned", transaction.base().name()));
    }

    private static void add(List<List<String>> groups, Transaction transaction, StatementContext context) {
        Partitions before = partitionsOf(transaction);
        Partitions after = new Partitions(new Reshape(before).add(groups), transaction.definition());
        transaction.define(after.scheme().attachTo(transaction.definition()));
        Constraint moved =
                Constraint.within(before.scheme().column(), before.valuesAt(0).subtract(after.valuesAt(0)));
        List<FilePart> parts = FilePart.matching(
                before.get(0).filesIn(transaction.base()),
                moved,
                transaction.base().cache());
        new TableWriter(transaction, context)
                .rewrite(parts.stream().map(FilePart::file).distinct().toList());
    }

    private static void split(
            Function<Partitions, Partition> source,
            List<List<String>> groups,
            Transaction transaction,
            StatementContext context) {
        Partitions partitions = partitionsOf(transaction);
        Reshape reshape = new Reshape(partitions);
        Partition partition = source.apply(partitions);
        transaction.define(reshape.split(partition, groups).attachTo(transaction.definition()));
        new TableWriter(transaction, context).rewrite(partition.filesIn(transaction.base()));
    }

    private static void drop(Function<Partitions, Partition> dropped, boolean withData, Transaction transaction) {
        Partitions partitions = partitionsOf(transaction);
        Reshape reshape = new Reshape(partitions);
        Partition partition = dropped.apply(partitions);
        Scheme scheme = withData ? reshape.dropWithRows(partition) : reshape.dropKeepingRows(partition);
        if (scheme.partitions().size() == 1 && scheme.interval() == null) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "Partition %d is the only one besides the default; add another first", partition.id());
        }
        transaction.define(scheme.attachTo(transaction.definition()));
        transaction.retire(withData ? partition.filesIn(transaction.base()) : List.of());
    }
}

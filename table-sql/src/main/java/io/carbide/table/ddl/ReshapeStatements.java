package io.carbide.table.ddl;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.sql.Tokens;
import io.carbide.partition.scheme.Bound;
import io.carbide.partition.scheme.Level;
import io.carbide.partition.scheme.Partition;
import io.carbide.partition.scheme.Partitions;
import io.carbide.partition.scheme.ValueLists;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.TableStore;
import io.carbide.store.table.Column;
import io.carbide.table.write.Alteration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * With SUBPARTITION in place of PARTITION, each changes the second level, under all partitions of the first.
 *
 * <pre>
 * ALTER TABLE t ADD [IF NOT EXISTS] PARTITION ('bound or values', ...)
 * ALTER TABLE t SPLIT [IF EXISTS] PARTITION { (id) | FOR ('value') } INTO ('bound or values', ...)
 * ALTER TABLE t DROP [IF EXISTS] PARTITION { (id) | FOR ('value') } [WITH DATA]
 * </pre>
 */
public record ReshapeStatements(TableStore store) implements StatementParser {
    @Override
    public Optional<Command> parse(Tokens tokens) {
        if (!tokens.accept("ALTER", "TABLE")) {
            return Optional.empty();
        }
        List<String> table = tokens.qualifiedName();
        String verb = Stream.of("ADD", "SPLIT", "DROP")
                .filter(tokens::accept)
                .findFirst()
                .orElse("");
        String[] condition = (verb.equals("ADD") ? "IF NOT EXISTS" : "IF EXISTS").split(" ");
        boolean hasConditionFirst = tokens.accept(condition);
        Level level = Stream.of(Level.values())
                .filter(each -> tokens.accept(each.keyword()))
                .findFirst()
                .orElse(null);
        boolean isConditional = hasConditionFirst || tokens.accept(condition);
        // A name after the parenthesis begins Spark's own form, for Hive-style partitions.
        boolean isSparks = level == Level.FIRST && !verb.equals("SPLIT") && tokens.isAt("(") && tokens.isAtName(1);
        if (verb.isEmpty() || level == null || isSparks) {
            return Optional.empty();
        }
        Consumer<LevelChange> change;
        if (verb.equals("ADD")) {
            List<List<String>> groups = groups(tokens);
            change = each -> each.add(isConditional ? each.reshape().missingOf(groups) : groups);
        } else if (verb.equals("SPLIT")) {
            Choice source = Choice.parse(tokens, isConditional);
            tokens.expect("INTO");
            List<List<String>> groups = groups(tokens);
            change = each -> source.in(each.partitions()).ifPresent(partition -> each.split(partition, groups));
        } else {
            Choice dropped = Choice.parse(tokens, isConditional);
            boolean withData = tokens.accept("WITH", "DATA");
            change = each ->
                    dropped.in(each.partitions()).ifPresent(withData ? each::dropWithRows : each::dropKeepingRows);
        }
        tokens.expectEnd();
        return Alteration.of(
                store, table, (transaction, context) -> change.accept(new LevelChange(level, transaction, context)));
    }

    private static List<List<String>> groups(Tokens tokens) {
        return tokens.parenthesized(tokens::string).stream()
                .flatMap(text -> ValueLists.parse(text).stream())
                .toList();
    }

    /** A partition as a statement names it: by its id, or by a value that it holds. */
    private record Choice(String text, boolean isByValue, boolean mayBeMissing) {
        static Choice parse(Tokens tokens, boolean mayBeMissing) {
            boolean isByValue = tokens.accept("FOR");
            tokens.expect("(");
            String text = isByValue && tokens.isAtString() ? tokens.string() : String.valueOf(tokens.integer());
            tokens.expect(")");
            return new Choice(text, isByValue, mayBeMissing);
        }

        Optional<Partition> in(Partitions partitions) {
            Column column = partitions.column();
            Optional<Partition> found = isByValue
                    ? partitions.holding(
                            Bound.parse(text, column, partitions.scheme().zoneId())
                                    .key(column.domain()))
                    : partitions.scheme().partitions().stream()
                            .filter(partition -> partition.id() == Long.parseLong(text))
                            .findAny();
            if (mayBeMissing) {
                // A value that falls to the default partition has none of its own.
                return found.filter(partition -> !isByValue || partition.id() != Partition.DEFAULT_ID);
            }
            return Optional.of(found.orElseThrow(() -> ErrorCode.INVALID_PARTITION.error(
                    isByValue ? "No partition holds '%s'" : "There is no partition %s; see SHOW PARTITIONS", text)));
        }
    }
}

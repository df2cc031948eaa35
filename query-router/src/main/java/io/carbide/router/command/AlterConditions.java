package io.carbide.router.command;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.Viewer;
import io.carbide.router.session.OpenStatement;
import io.carbide.store.TableStore;
import io.carbide.store.scan.SessionTables;
import io.carbide.store.table.TableName;
import io.carbide.table.ddl.NestedFields;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.AddColumns;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.QualifiedColType;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * The conditions that any ALTER can have, in whichever grammar it is and whoever keeps its table.
 *
 * <pre>
 * ALTER {TABLE | VIEW | DATABASE} IF EXISTS name ...
 * ALTER TABLE t ADD COLUMN[S] IF NOT EXISTS ...
 * ALTER TABLE t {RENAME COLUMN | {ALTER | CHANGE} [COLUMN]} IF EXISTS column ...
 * </pre>
 *
 * The statement is parsed and authorized without them, so a refusal is the same whatever exists. They are tested only when it has
 * its turn at the table.
 */
public final class AlterConditions {
    private static final List<String> DATABASES = List.of("DATABASE", "SCHEMA", "NAMESPACE");

    private final Tokens tokens;
    private List<String> name = List.of();
    private boolean isDatabase;
    private boolean mayBeMissing;
    private boolean addsOnlyNew;
    private Optional<List<String>> neededColumn = Optional.empty();

    private AlterConditions(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Leaves the tokens without them. */
    public static AlterConditions takeFrom(Tokens tokens) {
        AlterConditions conditions = new AlterConditions(tokens);
        if (tokens.accept("ALTER")) {
            conditions.read();
            tokens.rewind();
        }
        return conditions;
    }

    private void read() {
        isDatabase = DATABASES.stream().anyMatch(tokens::accept);
        if (!isDatabase && !tokens.accept("TABLE") && !tokens.accept("VIEW")) {
            return;
        }
        mayBeMissing = tokens.remove("IF", "EXISTS");
        name = tokens.qualifiedName();
        if (tokens.accept("ADD", "COLUMN") || tokens.accept("ADD", "COLUMNS")) {
            addsOnlyNew = tokens.remove("IF", "NOT", "EXISTS");
        } else if (tokens.accept("RENAME", "COLUMN") || tokens.accept("ALTER") || tokens.accept("CHANGE")) {
            tokens.accept("COLUMN");
            if (tokens.remove("IF", "EXISTS")) {
                neededColumn = Optional.of(tokens.qualifiedName());
            }
        }
    }

    /**
     * @param command of the statement without its conditions, authorized
     * @param commands gives that of a statement of Spark's grammar
     */
    public Command around(
            Command command, Function<LogicalPlan, Command> commands, TableStore store, OpenStatement statement) {
        if (!mayBeMissing && !addsOnlyNew && neededColumn.isEmpty()) {
            return command;
        }
        Command tested = context -> whatIsLeft(command, commands, store, context)
                .map(left -> left.run(context))
                .orElseGet(() -> {
                    statement.guard().notes().discard();
                    return Result.none();
                });
        StatementContext context = statement.context();
        return command.changedTable(context)
                .<Command>map(table -> new Command.Queued(table, command.sharesTable(context), tested))
                .orElse(tested);
    }

    /** Whether IF EXISTS names something that is not there. */
    public boolean findNothing(TableStore store, StatementContext context) {
        return mayBeMissing && !exists(store, context);
    }

    private Optional<Command> whatIsLeft(
            Command command, Function<LogicalPlan, Command> commands, TableStore store, StatementContext context) {
        if (!exists(store, context)) {
            return mayBeMissing ? Optional.empty() : Optional.of(command);
        }
        if (addsOnlyNew) {
            tokens.rewind();
            return newOnes((AddColumns) SparkGrammar.parse(tokens, List.of()), store, context)
                    .map(commands);
        }
        return neededColumn.isPresent()
                        && NestedFields.find(columns(store, context), neededColumn.get())
                                .isEmpty()
                ? Optional.empty()
                : Optional.of(command);
    }

    private Optional<LogicalPlan> newOnes(AddColumns add, TableStore store, StatementContext context) {
        StructType columns = columns(store, context);
        List<QualifiedColType> absent = new ArrayList<>();
        for (QualifiedColType wanted : Scala.list(add.columnsToAdd())) {
            Optional<DataType> present =
                    NestedFields.find(columns, Scala.list(wanted.name())).map(StructField::dataType);
            if (present.isEmpty()) {
                absent.add(wanted);
            } else if (!present.get().sameType(CharVarcharUtils.replaceCharVarcharWithString(wanted.dataType()))) {
                context.warn("Column %s exists already, and stays %s"
                        .formatted(wanted.name().mkString("."), present.get().sql()));
            }
        }
        return absent.isEmpty() ? Optional.empty() : Optional.of(new AddColumns(add.table(), Scala.seq(absent)));
    }

    private boolean exists(TableStore store, StatementContext context) {
        SessionCatalog catalog = context.session().sessionState().catalog();
        if (isDatabase) {
            return catalog.databaseExists(name.get(name.size() - 1));
        }
        TableName table = TableName.of(name, context);
        // The statement itself refuses a system table.
        return catalog.isTempView(Scala.seq(name))
                || table.database().equals(SessionTables.SYSTEM_DATABASE)
                || store.isTaken(table);
    }

    /** Only those that the sender may know of. A statement on another is refused as it would be without a condition. */
    private StructType columns(TableStore store, StatementContext context) {
        TableName table = TableName.of(name, context);
        StructType all = store.peek(table)
                .map(stored -> stored.definition().toSchema())
                .orElseGet(() -> context.session()
                        .sessionState()
                        .catalog()
                        .getTempViewOrPermanentTableMetadata(
                                new TableIdentifier(table.table(), Option.apply(table.database())))
                        .schema());
        Viewer viewer = context.guard().viewer();
        return new StructType(Arrays.stream(all.fields())
                .filter(column -> viewer.seesColumn(table.database(), table.table(), column.name()))
                .toArray(StructField[]::new));
    }
}

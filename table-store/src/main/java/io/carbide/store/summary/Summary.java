package io.carbide.store.summary;

import io.carbide.engine.released.ReleasedSettings;
import io.carbide.engine.session.Corrections;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;

/**
 * A materialized view, as its table's definition keeps it. The names of the components are part of the stored format.
 *
 * @param database that of its table; both names are in lower case
 * @param id tells its side files from those of any other
 * @param sql its query in Spark's dialect, as it was written
 * @param zone in which the query is evaluated, whatever a session's is
 * @param ansi whether that is in ANSI mode
 * @param columns those that the query reads, under the names by which it knows them
 */
public record Summary(
        String database, String name, String id, String sql, String zone, boolean ansi, List<Column> columns)
        implements Serializable {
    private static final String ATTACHMENT = "summaries";

    public Summary {
        columns = List.copyOf(columns);
    }

    public static List<Summary> of(TableDefinition table) {
        return table.attachment(ATTACHMENT, Summary[].class).stream()
                .flatMap(Arrays::stream)
                .map(summary -> summary.withPrecisionsOf(table))
                .toList();
    }

    /** Those of today, also for an earlier version if it has their columns. */
    public static List<Summary> of(Snapshot snapshot) {
        return of(snapshot.travel().map(Snapshot.Travel::today).orElse(snapshot.definition())).stream()
                .filter(summary ->
                        summary.columnMissingFrom(snapshot.definition()).isEmpty())
                .map(summary -> summary.withPrecisionsOf(snapshot.definition()))
                .toList();
    }

    /** A side file counts time as its data file does, and that as each version which has it. So a summary outlasts a widening. */
    private Summary withPrecisionsOf(TableDefinition table) {
        return withColumns(columns.stream()
                .map(column -> table.findColumn(column.id())
                        .map(column::withPrecisionOf)
                        .orElse(column))
                .toList());
    }

    public static Optional<Summary> find(TableDefinition table, String name) {
        return of(table).stream()
                .filter(summary -> summary.name.equalsIgnoreCase(name))
                .findAny();
    }

    public static TableDefinition attach(List<Summary> summaries, TableDefinition table) {
        return summaries.equals(of(table)) ? table : table.withAttachment(ATTACHMENT, summaries);
    }

    /** Refuses a new definition of a table that would break one of its summaries. */
    public static void requireIntact(TableDefinition before, TableDefinition after) {
        for (Summary summary : of(after)) {
            summary.columnMissingFrom(after).ifPresent(column -> {
                throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                        "The materialized view %s needs the column %s of %s as %s, which this would change. Drop the view first",
                        summary.fullName(),
                        before.findColumn(column.id()).orElse(column).name(),
                        before.name(),
                        column.declaredType().sql());
            });
        }
    }

    /** The first of its columns that a table lacks, or has with another type. The comments of fields do not count. */
    public Optional<Column> columnMissingFrom(TableDefinition table) {
        return columns.stream()
                .filter(column -> table.findColumn(column.id())
                        .filter(same -> DataType.equalsIgnoreNullability(same.type(), column.type()))
                        .isEmpty())
                .findFirst();
    }

    public TableName fullName() {
        return new TableName(database, name);
    }

    /** The kind of its side files. A release that changes what they hold must change the ending, so that they are built again. */
    public String kind() {
        return id + ".summary";
    }

    /** The size of a file's side file, unless it has none or that only says that the file is not summarized. */
    public OptionalLong bytesFor(DataFile file) {
        long bytes = file.side(kind()).map(side -> side.seal().bytes()).orElse(0L);
        return bytes > SummaryKind.NOT_SUMMARIZED_BYTES ? OptionalLong.of(bytes) : OptionalLong.empty();
    }

    public Summary withColumns(List<Column> used) {
        return new Summary(database, name, id, sql, zone, ansi, used);
    }

    /** Fixed settings, so that no session changes what the query means. */
    public SQLConf newConf() {
        SQLConf conf = ReleasedSettings.newConf();
        Corrections.SETTINGS.forEach(conf::setConfString);
        conf.setConfString(SQLConf.SESSION_LOCAL_TIMEZONE().key(), zone);
        conf.setConfString(SQLConf.ANSI_ENABLED().key(), String.valueOf(ansi));
        return conf;
    }
}

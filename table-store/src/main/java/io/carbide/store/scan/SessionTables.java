package io.carbide.store.scan;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.released.ReleasedSettings;
import io.carbide.engine.statement.CurrentStatement;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.TableName;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.connector.catalog.DelegatingCatalogExtension;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.V1Table;

/**
 * The catalog through which Spark's analyzer resolves table names, in queries and inside views. It asks the statement's
 * {@link TableResolver} first, and then Spark's own catalog. Stored views have this class's name among their settings.
 */
public final class SessionTables extends DelegatingCatalogExtension {
    public static final String SYSTEM_DATABASE = "system";

    /** Holds the id of a stored table in its entry in the metastore. */
    public static final String ID_PROPERTY = "carbide.table.id";

    public static boolean readsSystemTable(LogicalPlan analyzed) {
        return Plans.findWithSubqueries(analyzed, SubqueryAlias.class).stream()
                .anyMatch(table -> Scala.list(table.identifier().qualifier()).stream()
                        .anyMatch(SYSTEM_DATABASE::equalsIgnoreCase));
    }

    @Override
    public Table loadTable(Identifier identifier) throws NoSuchTableException {
        if (identifier.namespace().length != 1) {
            throw new NoSuchTableException(identifier);
        }
        StatementContext context = CurrentStatement.context();
        Optional<Table> own = context.tables().find(identifier, context);
        if (own.isPresent()) {
            return own.get();
        }
        Table other = super.loadTable(identifier);
        if (!(other instanceof V1Table known)) {
            return other;
        }
        CatalogTable table = known.v1Table();
        context.guard().opens(table.schema());
        if (table.properties().contains(ID_PROPERTY)) {
            // The entry of a table that has just been dropped, or is about to be created.
            throw new NoSuchTableException(identifier);
        }
        if (isCarbon(table)) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "%s is a CarbonData table that Carbide did not create, so it cannot read it safely. Bring it in with carbide load --create and its folder",
                    new TableName(identifier.namespace()[0], identifier.name()));
        }
        return table.tableType().equals(CatalogTableType.VIEW()) ? new V1Table(ReleasedSettings.addedTo(table)) : other;
    }

    @Override
    public Table loadTable(Identifier identifier, String version) throws NoSuchTableException {
        return loadEarlier(identifier, context -> context.tables().findVersion(identifier, version, context));
    }

    @Override
    public Table loadTable(Identifier identifier, long microseconds) throws NoSuchTableException {
        Instant time = DateTimeUtils.microsToInstant(microseconds);
        return loadEarlier(identifier, context -> context.tables().findAt(identifier, time, context));
    }

    private Table loadEarlier(Identifier identifier, Function<StatementContext, Optional<Table>> find)
            throws NoSuchTableException {
        Optional<Table> own =
                identifier.namespace().length == 1 ? find.apply(CurrentStatement.context()) : Optional.empty();
        if (own.isPresent()) {
            return own.get();
        }
        loadTable(identifier);
        throw ErrorCode.NOT_SUPPORTED.error(
                "%s keeps no versions: VERSION AS OF and TIMESTAMP AS OF need one of Carbide's CarbonData tables",
                new TableName(identifier.namespace()[0], identifier.name()));
    }

    private static boolean isCarbon(CatalogTable table) {
        return Scala.optional(table.provider())
                .filter(provider -> provider.toLowerCase(Locale.ROOT).contains("carbon"))
                .isPresent();
    }
}

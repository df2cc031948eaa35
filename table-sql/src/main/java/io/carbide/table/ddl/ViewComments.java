package io.carbide.table.ddl;

import io.carbide.engine.catalyst.CatalogTables;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementHandler;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.TableStore;
import io.carbide.store.Targets;
import io.carbide.store.table.TableName;
import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.catalyst.plans.logical.AlterColumn;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** COMMENT ON COLUMN for a view, whose columns Spark cannot change. */
public record ViewComments(TableStore store) implements StatementHandler {
    @Override
    public Optional<Command> takeOver(LogicalPlan parsed, StatementContext context) {
        if (!(parsed instanceof AlterColumn alter)
                || alter.comment().isEmpty()
                || alter.dataType().isDefined()) {
            return Optional.empty();
        }
        String column = String.join(".", Scala.list(alter.column().name()));
        return Targets.nameIn(parsed)
                .map(name -> TableName.of(name, context))
                .filter(name -> !store.has(name) && isView(name, metastoreOf(context)))
                .map(view -> running -> {
                    store.catalogLock()
                            .withSharedLock(
                                    running.control(),
                                    () -> describe(view, column, alter.comment().get(), metastoreOf(running)));
                    return Result.none();
                });
    }

    private static ExternalCatalog metastoreOf(StatementContext context) {
        return context.session().sessionState().catalog().externalCatalog();
    }

    private static boolean isView(TableName name, ExternalCatalog metastore) {
        return metastore.tableExists(name.database(), name.table())
                && metastore.getTable(name.database(), name.table()).tableType().equals(CatalogTableType.VIEW());
    }

    private static void describe(TableName name, String column, String comment, ExternalCatalog metastore) {
        CatalogTable view = metastore.getTable(name.database(), name.table());
        if (Arrays.stream(view.schema().fieldNames()).noneMatch(column::equalsIgnoreCase)) {
            throw ErrorCode.COLUMN_NOT_FOUND.error("The view %s has no column %s", name, column);
        }
        StructType columns = new StructType(Arrays.stream(view.schema().fields())
                .map(field -> field.name().equalsIgnoreCase(column) ? withComment(field, comment) : field)
                .toArray(StructField[]::new));
        metastore.alterTable(CatalogTables.with(view, columns, view.properties()));
    }

    private static StructField withComment(StructField field, String comment) {
        if (!comment.isEmpty()) {
            return field.withComment(comment);
        }
        MetadataBuilder others =
                new MetadataBuilder().withMetadata(field.metadata()).remove("comment");
        return field.copy(field.name(), field.dataType(), field.nullable(), others.build());
    }
}

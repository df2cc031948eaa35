package io.carbide.presto;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.SqlText;
import io.carbide.presto.dialect.CallTemplates;
import io.carbide.presto.dialect.ClientStatement;
import io.carbide.presto.dialect.MetadataTable;
import io.carbide.presto.function.Flavor;
import io.carbide.presto.function.SqlTypes;
import io.carbide.router.result.ResultColumn;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/** The answers to SHOW and DESCRIBE, with Presto's column names. */
final class Listings {
    private final Catalog catalog;
    private final Flavor flavor;
    private final String currentSchema;

    Listings(Catalog catalog, Flavor flavor, String currentSchema) {
        this.catalog = catalog;
        this.flavor = flavor;
        this.currentSchema = currentSchema;
    }

    /** @param describe gives the columns of a table that the catalog does not list, from its name in Spark SQL */
    Result show(
            ClientStatement.Show show, SessionProperties properties, Function<String, List<ResultColumn>> describe) {
        return switch (show.subject()) {
            case CATALOGS -> table(show, "Catalog STRING", Stream.of(Catalog.row(MetadataTable.CATALOG)));
            case SCHEMAS ->
                table(show, "Schema STRING", catalog.schemas().stream().map(Catalog::row));
            case TABLES -> {
                if (show.scope().get(0).equals("system")) {
                    throw ErrorCode.DATABASE_NOT_FOUND.error(
                            "The system tables can be queried in this dialect, but only Spark's dialect lists them,"
                                    + " with SHOW TABLES IN system");
                }
                catalog.checkSchema(show.scope().get(0));
                yield table(
                        show,
                        "Table STRING",
                        catalog.relations(show.scope().get(0)).stream().map(each -> Catalog.row(each.name())));
            }
            case COLUMNS ->
                table(
                        show,
                        "Column STRING, Type STRING, Extra STRING, Comment STRING",
                        columns(show.scope(), describe).stream()
                                .map(column -> Catalog.row(
                                        column.name(),
                                        SqlTypes.name(
                                                column.dataType(),
                                                flavor,
                                                ResultColumn.of(column).digits()),
                                        "",
                                        Scala.optional(column.getComment()).orElse(""))));
            case FUNCTIONS ->
                table(
                        show,
                        "Function STRING, `Return Type` STRING, `Argument Types` STRING, `Function Type` STRING, "
                                + "Deterministic BOOLEAN, Description STRING",
                        CallTemplates.allFunctions(flavor).entrySet().stream()
                                .map(each -> Catalog.row(
                                        each.getKey(),
                                        "",
                                        "",
                                        each.getValue(),
                                        !each.getKey().startsWith("rand"),
                                        "")));
            case SESSION ->
                table(
                        show,
                        "Name STRING, Value STRING, Default STRING, Type STRING, Description STRING",
                        properties.defaults().entrySet().stream()
                                .map(each -> Catalog.row(
                                        each.getKey(),
                                        properties.valueOr(each.getKey(), each.getValue()),
                                        each.getValue(),
                                        "varchar",
                                        "")));
        };
    }

    private static Result table(ClientStatement.Show show, String columns, Stream<List<Object>> rows) {
        Result.Builder table = Result.table(columns);
        rows.filter(row -> show.filter().test((String) row.get(0))).forEach(row -> table.row(row.toArray()));
        return table.build();
    }

    private List<StructField> columns(List<String> written, Function<String, List<ResultColumn>> describe) {
        List<String> name = Stream.concat(Stream.of(currentSchema).limit(written.size() == 1 ? 1 : 0), written.stream())
                .map(part -> part.toLowerCase(Locale.ROOT))
                .toList();
        Optional<List<StructField>> columns =
                MetadataTable.named(name).map(table -> List.of(table.schema().fields()));
        if (columns.isEmpty() && name.size() == 2 && name.get(0).equals("system")) {
            return describe.apply("system." + SqlText.identifier(name.get(1))).stream()
                    .map(column -> DataTypes.createStructField(column.name(), column.type(), true))
                    .toList();
        }
        if (columns.isEmpty() && name.size() == 2 && catalog.schemas().contains(name.get(0))) {
            columns = catalog.relations(name.get(0)).stream()
                    .filter(relation -> relation.name().equals(name.get(1)))
                    .map(catalog::withPresentTypes)
                    .map(Catalog.Relation::columns)
                    .findAny();
        }
        // Clients recognize a missing table by these words.
        return columns.orElseThrow(() -> ErrorCode.TABLE_NOT_FOUND.error(
                "Table '%s' does not exist",
                (name.size() == 2 ? MetadataTable.CATALOG + "." : "") + String.join(".", name)));
    }
}

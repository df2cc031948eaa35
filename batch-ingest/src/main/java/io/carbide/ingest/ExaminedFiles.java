package io.carbide.ingest;

import io.carbide.engine.sql.NamedFiles;
import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.file.FileOpener;
import io.carbide.ingest.file.Header;
import io.carbide.ingest.file.InputFile;
import io.carbide.ingest.file.Names;
import io.carbide.ingest.file.Outline;
import io.carbide.ingest.file.Part;
import io.carbide.ingest.file.Workers;
import io.carbide.ingest.row.ChangeRule;
import io.carbide.ingest.row.ColumnMatch;
import io.carbide.ingest.row.Inference;
import io.carbide.ingest.row.RowCheck;
import io.carbide.ingest.row.RowRecipe;
import io.carbide.ingest.row.Target;
import io.carbide.ingest.value.Spelling;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.TableName;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.types.DataType;

/** Files that a query reads, with the columns that {@code --create} would give a table of them. */
public record ExaminedFiles(List<InputFile> inputs, List<Part> parts, RowRecipe recipe) {
    /** @param written the options of {@code read_files} */
    public static ExaminedFiles of(List<InputFile> files, Map<String, List<String>> written, StatementContext context) {
        LoadOptions options = QueryOptions.parse(written);
        for (InputFile file : files) {
            if (file.name().endsWith(".carbondata")) {
                throw ErrorCode.NOT_SUPPORTED.error(
                        "%s belongs to a CarbonData table, which cannot be queried as files. Bring its folder in with carbide load",
                        file.name());
            }
        }
        return LoadInput.areSmall(files)
                ? examine(files, options, Workers.THIS_THREAD, context)
                : context.control()
                        .admitEarly(
                                context,
                                () -> examine(
                                        files,
                                        options,
                                        new SparkWorkers(new JavaSparkContext(
                                                context.session().sparkContext())),
                                        context));
    }

    private static ExaminedFiles examine(
            List<InputFile> files, LoadOptions options, Workers workers, StatementContext context) {
        Set<String> warnings = new LinkedHashSet<>();
        Spelling spelling = options.spelling(context.zone());
        Map<String, DataType> stated = options.statedTypes();
        List<Part> parts = new FileOpener(options.files, workers).open(files, List.of(), warnings::add);
        List<Header> headers = parts.stream().map(Part::header).distinct().toList();
        boolean needsValues = !haveKnownTypes(headers, stated.keySet());
        List<TargetColumn> inferred = new Inference(
                        spelling, stated, needsValues ? workers : Workers.THIS_THREAD, warnings::add)
                .ofNewTable(
                        needsValues ? parts : parts.stream().map(Outline::of).toList(), List.of());
        // Only a table has to know beforehand that a text may be long.
        List<TargetColumn> columns =
                NewColumns.define(inferred, new TableName("default", NamedFiles.FUNCTION), context).stream()
                        .map(column -> new TargetColumn(column.name(), column.declaredType(), true, true))
                        .toList();
        Set<String> all = columns.stream().map(TargetColumn::name).collect(Collectors.toSet());
        Target target = new Target(columns, all, Map.of(), Map.of(), ChangeRule.NONE);
        ColumnMatch match = ColumnMatch.of(headers, target, options.extra, warnings::add);
        LoadInput.firstOf(warnings).forEach(warning -> context.warn(QueryOptions.reworded(warning)));
        return new ExaminedFiles(files, parts, new RowRecipe(match, spelling, RowCheck.NONE));
    }

    /** Whether each field of the files has a type that the user has stated, or that all files declare alike. */
    private static boolean haveKnownTypes(List<Header> headers, Set<String> stated) {
        Set<String> given = stated.stream().map(Names::key).collect(Collectors.toSet());
        Map<String, DataType> declared = new HashMap<>();
        for (Header header : headers) {
            for (int field : header.fieldsBeyond(List.of())) {
                String key = Names.key(header.names().get(field));
                if (given.contains(key) || header.isOfFolder(field)) {
                    continue;
                }
                if (!header.declaresType(field)) {
                    return false;
                }
                DataType type = header.types().get(field).asNullable();
                if (!declared.computeIfAbsent(key, same -> type).equals(type)) {
                    return false;
                }
            }
        }
        return true;
    }

    public List<TargetColumn> columns() {
        return recipe.match().target().columns();
    }
}

package io.carbide.ingest;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.ingest.file.FileOpener;
import io.carbide.ingest.file.InputFile;
import io.carbide.ingest.file.Part;
import io.carbide.ingest.file.Workers;
import io.carbide.ingest.row.ColumnMatch;
import io.carbide.ingest.row.Inference;
import io.carbide.ingest.row.RowCheck;
import io.carbide.ingest.row.RowReader;
import io.carbide.ingest.row.RowRecipe;
import io.carbide.ingest.row.Tally;
import io.carbide.ingest.row.Target;
import io.carbide.ingest.value.Spelling;
import io.carbide.ingest.value.TargetColumn;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Reads files as a load does, but on this thread and into text, so that tests of reading need no Spark. */
public record Reading(List<TargetColumn> columns, List<String> rows, List<String> warnings, Tally tally) {
    /**
     * Reads files for a table.
     *
     * @param table the columns as in DDL, or empty to infer them
     * @param options written as name=value
     */
    public static Reading of(List<Path> files, String table, String... options) {
        return ofFiles(
                files.stream()
                        .map(file -> InputFile.local(file.getFileName().toString(), file))
                        .toList(),
                table,
                options);
    }

    static Reading ofFiles(List<InputFile> files, String table, String... options) {
        LoadOptions given = options(options);
        Spelling spelling = given.spelling(ZoneOffset.UTC);
        List<String> warnings = new ArrayList<>();
        Target known = Target.of(table.isEmpty() ? List.of() : columns(table));
        List<Part> parts = new FileOpener(given.files, Workers.THIS_THREAD).open(files, known.names(), warnings::add);
        Target target = table.isEmpty()
                ? Target.of(new Inference(spelling, given.statedTypes(), Workers.THIS_THREAD, warnings::add)
                        .ofNewTable(parts, List.of()))
                : known;
        ColumnMatch match =
                ColumnMatch.of(parts.stream().map(Part::header).toList(), target, given.extra, warnings::add);
        Tally tally = new Tally(given.badRows);
        List<String> rows = new ArrayList<>();
        try (RowReader reader = new RowReader(parts, new RowRecipe(match, spelling, RowCheck.NONE), tally)) {
            reader.forEachRemaining(row -> rows.add(show(row, target.columns())));
        }
        return new Reading(target.columns(), rows, warnings, tally);
    }

    static LoadOptions options(String... options) {
        Map<String, List<String>> parameters = new HashMap<>();
        for (String option : options) {
            String[] parts = option.split("=", 2);
            parameters.computeIfAbsent(parts[0], name -> new ArrayList<>()).add(parts.length == 1 ? "" : parts[1]);
        }
        parameters.putIfAbsent("table", List.of("t"));
        return LoadOptions.parse(parameters);
    }

    private static List<TargetColumn> columns(String ddl) {
        return Arrays.stream(StructType.fromDDL(ddl).fields())
                .map(field -> new TargetColumn(field.name(), field.dataType(), field.nullable(), false))
                .toList();
    }

    private static String show(InternalRow row, List<TargetColumn> columns) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> Expressions.toText(
                        row.get(i, columns.get(i).type()), columns.get(i).type(), ZoneOffset.UTC))
                .collect(Collectors.joining("|"));
    }

    public String types() {
        return columns.stream()
                .map(column -> column.name() + " " + column.type().sql())
                .collect(Collectors.joining(", "));
    }

    /** The parts into which a load with no options cuts a file. */
    public static List<Part> partsOf(Path file) {
        return new FileOpener(options().files, Workers.THIS_THREAD)
                .open(List.of(InputFile.local("in", file)), List.of(), warning -> {});
    }
}

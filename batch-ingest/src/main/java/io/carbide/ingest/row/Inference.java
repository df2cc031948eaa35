package io.carbide.ingest.row;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.ingest.file.ColumnFinder;
import io.carbide.ingest.file.Header;
import io.carbide.ingest.file.Line;
import io.carbide.ingest.file.Lines;
import io.carbide.ingest.file.Names;
import io.carbide.ingest.file.Part;
import io.carbide.ingest.file.Workers;
import io.carbide.ingest.value.Field;
import io.carbide.ingest.value.Spelling;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.ingest.value.TypeGuess;
import io.carbide.ingest.value.TypeObserver;
import io.carbide.state.error.ErrorCode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;

/**
 * Works out new columns from every value of some files.
 *
 * @param stated the types that the user chose, by column name
 */
public record Inference(Spelling spelling, Map<String, DataType> stated, Workers workers, Consumer<String> warnings) {
    /** A field that some files have. */
    private record Found(String name, Set<DataType> declared, TypeGuess guess) {}

    /**
     * The columns of a new table, in the order in which the files first name them.
     *
     * @param omitted the names of fields that are to have none
     */
    public List<TargetColumn> ofNewTable(List<Part> parts, List<String> omitted) {
        Map<String, Found> fields = examine(parts, omitted);
        List<String> names = fields.values().stream().map(Found::name).toList();
        if (fields.isEmpty()) {
            throw ErrorCode.INVALID_FILE.error(
                    "Cannot create a table: the files name no column%s",
                    parts.stream().limit(1).map(Inference::firstFlawOf).collect(Collectors.joining()));
        }
        checkStated(names);
        return fields.values().stream().map(this::columnOf).toList();
    }

    private void checkStated(List<String> names) {
        for (String name : stated.keySet()) {
            if (names.stream().map(Names::key).noneMatch(Names.key(name)::equals)) {
                throw ErrorCode.COLUMN_NOT_FOUND.error(
                        "--types names %s, but the files have the columns %s", name, String.join(", ", names));
            }
        }
    }

    /** Like {@link #ofNewTable}, for a source that is a table itself. No value need be read. */
    public List<TargetColumn> ofDeclared(List<TargetColumn> declared, List<String> omitted) {
        List<TargetColumn> columns = declaredBeyond(declared, omitted);
        checkStated(columns.stream().map(TargetColumn::name).toList());
        return columns;
    }

    /** Like {@link #beyond}, for a source that is a table itself. */
    public List<TargetColumn> declaredBeyond(List<TargetColumn> declared, List<String> columns) {
        ColumnFinder finder = new ColumnFinder(columns);
        return declared.stream()
                .filter(column -> finder.find(column.name()).isEmpty())
                .map(column -> statedFor(column.name(), stated)
                        .filter(type -> !type.equals(column.type()))
                        .map(type -> TargetColumn.of(column.name(), type))
                        .orElse(column))
                .toList();
    }

    private static String firstFlawOf(Part part) {
        try (Lines lines = part.open()) {
            Line first = lines.next();
            return first == null || first.flaw() == null
                    ? ""
                    : ". " + part.header().place(first.number()) + ": " + first.flaw();
        }
    }

    /** The columns for the fields that fill none of these. A field with no value yet gets none, since it shows no type. */
    public List<TargetColumn> beyond(List<Part> parts, List<String> columns) {
        return examine(parts, columns).values().stream()
                .filter(field -> field.guess().hasValues())
                .map(this::columnOf)
                .toList();
    }

    /** The column for values that have been observed elsewhere. */
    public TargetColumn columnOf(String name, TypeGuess guess) {
        return columnOf(new Found(name, Set.of(), guess));
    }

    private TargetColumn columnOf(Found field) {
        return statedFor(field.name(), stated)
                .or(() -> DeclaredTypes.agreed(field.declared()))
                .map(type -> field.guess().columnOf(field.name(), type))
                .orElseGet(() -> guessed(field));
    }

    private TargetColumn guessed(Found field) {
        TargetColumn column = field.guess().column(field.name(), warnings);
        List<String> declared = field.declared().stream()
                .filter(type -> !(type instanceof NullType))
                .map(DataType::sql)
                .toList();
        if (declared.size() > 1 && column.type() instanceof StringType) {
            warnings.accept(
                    "The column %s is STRING, because the files give it the types %s. Choose another with --types"
                            .formatted(field.name(), String.join(" and ", declared)));
        }
        return column;
    }

    private static Optional<DataType> statedFor(String name, Map<String, DataType> stated) {
        return stated.entrySet().stream()
                .filter(entry -> Names.key(entry.getKey()).equals(Names.key(name)))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** By {@link Names#key}, the fields that fill none of the known columns. */
    private Map<String, Found> examine(List<Part> parts, List<String> known) {
        Map<String, Found> found = new LinkedHashMap<>();
        Map<Header, int[]> fields = new HashMap<>();
        parts.forEach(part -> fields.computeIfAbsent(part.header(), header -> collect(header, known, found)));
        List<Part> telling = parts.stream()
                .filter(part -> requireNonNull(fields.get(part.header())).length > 0)
                .toList();
        // A task cannot be sent this record, which knows the statement.
        Spelling sent = spelling;
        Map<String, DataType> chosen = Map.copyOf(stated);
        for (Map<String, TypeGuess> ofPart :
                workers.map(telling, part -> observe(part, requireNonNull(fields.get(part.header())), sent, chosen))) {
            ofPart.forEach(
                    (key, guess) -> requireNonNull(found.get(key)).guess().merge(guess));
        }
        return found;
    }

    /** Notes the header's fields that fill none of the known columns, and gives their positions. */
    private static int[] collect(Header header, List<String> known, Map<String, Found> found) {
        int[] fields = Ints.toArray(header.fieldsBeyond(known));
        for (int i : fields) {
            String name = header.names().get(i);
            if (Names.key(name).isEmpty()) {
                throw ErrorCode.INVALID_FILE.error(
                        "%s: %s cannot name a column. Name the fields with --columns and --skip-lines 1",
                        header.file(), Field.show(name));
            }
            Found field = found.computeIfAbsent(
                    Names.key(name), key -> new Found(Names.column(name), new LinkedHashSet<>(), new TypeGuess()));
            if (header.declaresType(i)) {
                field.declared().add(header.types().get(i).asNullable());
            }
        }
        return fields;
    }

    private static Map<String, TypeGuess> observe(
            Part part, int[] fields, Spelling spelling, Map<String, DataType> stated) {
        Header header = part.header();
        TypeObserver observer = new TypeObserver(spelling);
        List<TypeGuess> guesses =
                Stream.generate(TypeGuess::new).limit(header.names().size()).toList();
        Map<Integer, DataType> wanted = Arrays.stream(fields)
                .filter(header::declaresType)
                .boxed()
                .collect(Collectors.toMap(
                        field -> field, field -> statedFor(header.names().get(field), stated)
                                .map(MicroTimestamp::erase)
                                .orElse(header.types().get(field))));
        try (Lines lines = part.open(wanted)) {
            for (Line line = lines.next(); line != null; line = lines.next()) {
                long number = line.number();
                for (int i = 0; i < fields.length && line.flaw() == null; i++) {
                    int field = fields[i];
                    if (header.isOfFolder(field)) {
                        observer.observeName(line.field(field), guesses.get(field));
                    }
                    observer.observe(
                            line.field(field),
                            guesses.get(field),
                            () -> header.place(number) + ", column "
                                    + header.names().get(field));
                }
            }
        }
        Map<String, TypeGuess> byKey = new HashMap<>();
        Arrays.stream(fields)
                .forEach(field -> byKey.put(Names.key(header.names().get(field)), guesses.get(field)));
        return byKey;
    }
}

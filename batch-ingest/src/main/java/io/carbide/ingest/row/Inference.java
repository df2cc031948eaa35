package io.carbide.ingest.row;

import static java.util.Objects.requireNonNull;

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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;

/** Works out the columns of a new table from every value of its files. */
public final class Inference {
    private Inference() {}

    /**
     * The columns, in the order in which the files first name them.
     *
     * @param stated the types that the user chose, by column name
     */
    public static List<TargetColumn> columns(
            List<Part> parts,
            Spelling spelling,
            Map<String, DataType> stated,
            Workers workers,
            Consumer<String> warnings) {
        Map<String, String> names = new LinkedHashMap<>();
        Map<String, Set<DataType>> declared = new HashMap<>();
        parts.stream().map(Part::header).distinct().forEach(header -> collect(header, names, declared));
        if (names.isEmpty()) {
            throw ErrorCode.INVALID_FILE.error("Cannot create a table: the files name no column");
        }
        Map<String, DataType> chosen = new HashMap<>();
        stated.forEach((name, type) -> {
            if (!names.containsKey(Names.key(name))) {
                throw ErrorCode.COLUMN_NOT_FOUND.error(
                        "--types names %s, but the files have the columns %s", name, String.join(", ", names.values()));
            }
            chosen.put(Names.key(name), type);
        });
        Map<String, TypeGuess> guesses = new HashMap<>();
        for (Map<String, TypeGuess> ofPart : workers.map(parts, part -> observe(part, spelling))) {
            ofPart.forEach((key, guess) -> guesses.merge(key, guess, TypeGuess::merge));
        }
        List<TargetColumn> columns = new ArrayList<>();
        names.forEach((key, name) -> {
            TypeGuess guess = requireNonNull(guesses.get(key));
            Set<DataType> types = declared.getOrDefault(key, Set.of());
            DataType type = chosen.getOrDefault(
                    key, types.size() == 1 ? types.iterator().next() : null);
            columns.add(type == null ? guess.column(name, warnings) : guess.columnOf(name, type));
        });
        return columns;
    }

    private static void collect(Header header, Map<String, String> names, Map<String, Set<DataType>> declared) {
        for (int i = 0; i < header.names().size(); i++) {
            String name = header.names().get(i);
            if (!header.isNamed(i)) {
                continue;
            }
            if (Names.key(name).isEmpty()) {
                throw ErrorCode.INVALID_FILE.error(
                        "%s: %s cannot name a column. Name the fields with --columns and --skip-lines 1",
                        header.file(), Field.show(name));
            }
            names.putIfAbsent(Names.key(name), Names.column(name));
            if (!header.types().isEmpty()) {
                declared.computeIfAbsent(Names.key(name), key -> new HashSet<>())
                        .add(header.types().get(i).asNullable());
            }
        }
    }

    private static Map<String, TypeGuess> observe(Part part, Spelling spelling) {
        Header header = part.header();
        TypeObserver observer = new TypeObserver(spelling);
        int[] fields = IntStream.range(0, header.names().size())
                .filter(header::isNamed)
                .toArray();
        List<TypeGuess> guesses =
                Stream.generate(TypeGuess::new).limit(header.names().size()).toList();
        try (Lines lines = part.open()) {
            for (Line line = lines.next(); line != null; line = lines.next()) {
                long number = line.number();
                for (int i = 0; i < fields.length && line.flaw() == null; i++) {
                    int field = fields[i];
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

package io.carbide.ingest;

import io.carbide.ingest.value.Field;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the options of a {@link RecordLoad}, in which nothing is found from the input. */
final class RecordOptions {
    private static final List<LoadOption> OF_CSV =
            List.of(LoadOption.DELIMITER, LoadOption.QUOTE, LoadOption.ESCAPE, LoadOption.COLUMNS);

    private RecordOptions() {}

    static LoadOptions parse(TableName table, Map<String, List<String>> parameters) {
        List<String> accepted =
                RecordLoad.OPTIONS.stream().map(LoadOption::parameter).toList();
        for (String name : parameters.keySet()) {
            if (!accepted.contains(name)) {
                throw ErrorCode.INVALID_REQUEST.error(
                        "The option %s does not apply to records; those that do are %s",
                        Field.show(name), String.join(", ", accepted));
            }
        }
        OptionValues given = new OptionValues(parameters);
        Map<String, String> separators = Map.of("csv", ",", "tsv", "tab", "jsonl", "", "json", "");
        Optional<String> separator =
                given.choice(LoadOption.FORMAT, separators, "jsonl, csv or tsv").filter(text -> !text.isEmpty());
        if (separator.isEmpty()) {
            OF_CSV.stream().filter(given::has).findAny().ifPresent(option -> {
                throw ErrorCode.INVALID_REQUEST.error("The option '%s' needs the format csv", option.parameter());
            });
        } else if (given.has(LoadOption.ADD_COLUMNS) && !given.has(LoadOption.COLUMNS)) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "Records of CSV do not name their fields, so the option 'add-columns' needs 'columns'");
        }
        Map<String, List<String>> complete = new HashMap<>(parameters);
        complete.put(LoadOption.TABLE.parameter(), List.of(table.toString()));
        complete.put(LoadOption.FORMAT.parameter(), List.of(separator.isPresent() ? "csv" : "jsonl"));
        separator.ifPresent(text -> complete.putIfAbsent(LoadOption.DELIMITER.parameter(), List.of(text)));
        LoadOptions options = LoadOptions.parse(complete);
        options.statedTypes();
        return options;
    }
}

package io.carbide.ingest;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.carbide.engine.sql.NamedFiles;
import io.carbide.ingest.value.Field;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The options of {@code read_files}: those of a load that say how to read, named with underscores. */
public final class QueryOptions {
    private static final Map<String, LoadOption> BY_NAME = Maps.uniqueIndex(
            Iterables.concat(
                    LoadOptions.READING, List.of(LoadOption.FORMAT, LoadOption.TYPES, LoadOption.IGNORE_EXTRA)),
            option -> option.parameter().replace('-', '_'));

    private static final Pattern FLAG = Pattern.compile("(?<=^| )--([a-z-]+)");

    private QueryOptions() {}

    static LoadOptions parse(Map<String, List<String>> written) {
        Map<String, List<String>> parameters = new HashMap<>();
        written.forEach((name, values) -> {
            LoadOption option = name.equals("separator") ? LoadOption.DELIMITER : BY_NAME.get(name);
            if (option == null) {
                throw ErrorCode.INVALID_STATEMENT.error(
                        "%s has no option %s; its options are %s",
                        NamedFiles.FUNCTION, Field.show(name), String.join(", ", BY_NAME.keySet()));
            }
            parameters
                    .computeIfAbsent(option.parameter(), same -> new ArrayList<>())
                    .addAll(values);
        });
        parameters.put(LoadOption.TABLE.parameter(), List.of(NamedFiles.FUNCTION));
        parameters.put(LoadOption.CREATE.parameter(), List.of());
        return LoadOptions.parse(parameters);
    }

    /** A message of the loader's, with each option named as a query writes it. */
    public static String reworded(String message) {
        return FLAG.matcher(message).replaceAll(flag -> {
            String name = flag.group(1).replace('-', '_');
            return BY_NAME.containsKey(name) ? (flag.start() == 0 ? "The" : "the") + " option " + name : flag.group();
        });
    }

    public static CarbideException reworded(CarbideException failure) {
        return new CarbideException(
                failure.code(), reworded(String.valueOf(failure.getMessage())), null, failure.getCause());
    }
}

package io.carbide.ingest;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import io.carbide.ingest.value.Field;
import io.carbide.state.error.ErrorCode;
import java.time.DateTimeException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The texts given for each {@link LoadOption}, read as values. A text that does not fit is refused by its flag's name. */
final class OptionValues {
    private final Map<LoadOption, List<String>> given = new EnumMap<>(LoadOption.class);

    OptionValues(Map<String, List<String>> parameters) {
        Map<String, LoadOption> options = Maps.uniqueIndex(List.of(LoadOption.values()), LoadOption::parameter);
        parameters.forEach((name, values) -> {
            LoadOption option = options.get(name);
            if (option == null) {
                throw ErrorCode.INVALID_REQUEST.error(
                        "A load has no option %s; the options are %s",
                        Field.show(name), String.join(", ", options.keySet()));
            }
            if (values.size() > 1 && !option.isRepeatable()) {
                throw ErrorCode.INVALID_REQUEST.error("%s is given more than once", option.flag());
            }
            given.put(option, values.isEmpty() ? List.of("") : List.copyOf(values));
        });
    }

    List<String> all(LoadOption option) {
        return given.getOrDefault(option, List.of());
    }

    Optional<String> text(LoadOption option) {
        Optional<String> text = all(option).stream().findFirst();
        if (text.isPresent() && text.get().isEmpty() && option.takesValue()) {
            throw ErrorCode.INVALID_REQUEST.error("%s is empty", option.flag());
        }
        return text;
    }

    /** Reads the option with a function that throws {@link IllegalArgumentException} or {@link DateTimeException}. */
    <T> Optional<T> read(LoadOption option, Function<String, T> parse) {
        return text(option).map(text -> {
            try {
                return parse.apply(text);
            } catch (IllegalArgumentException | DateTimeException e) {
                throw ErrorCode.INVALID_REQUEST.error(
                        "Invalid %s %s: %s", option.flag(), Field.show(text), e.getMessage());
            }
        });
    }

    <T> Optional<T> choice(LoadOption option, Map<String, T> choices, String expected) {
        return read(option, text -> {
            T choice = choices.get(text.toLowerCase(Locale.ROOT));
            Preconditions.checkArgument(choice != null, "use %s", expected);
            return requireNonNull(choice);
        });
    }

    boolean isSet(LoadOption option) {
        return choice(option, Map.of("", true, "true", true, "false", false), "true or false")
                .orElse(false);
    }

    Optional<Long> count(LoadOption option, long max) {
        return read(option, text -> {
            Long count = Longs.tryParse(text);
            Preconditions.checkArgument(count != null && count >= 0, "it must be a whole number, 0 or more");
            Preconditions.checkArgument(requireNonNull(count) <= max, "it must be at most %s", max);
            return count;
        });
    }

    List<String> names(LoadOption option) {
        return text(option)
                .map(text -> Splitter.on(',').trimResults().splitToList(text))
                .orElse(List.of());
    }

    /** Whether the option has a value, or is a switch that is on. */
    boolean has(LoadOption option) {
        return option.takesValue() ? given.containsKey(option) : isSet(option);
    }

    /** Refuses any of the options without the one that they refine. */
    void requireFor(LoadOption required, List<LoadOption> options) {
        for (LoadOption option : options) {
            if (given.containsKey(option) && !has(required)) {
                throw ErrorCode.INVALID_REQUEST.error("%s needs %s", option.flag(), required.flag());
            }
        }
    }

    void refuseTogether(LoadOption one, LoadOption other) {
        if (has(one) && has(other)) {
            throw ErrorCode.INVALID_REQUEST.error("%s cannot be combined with %s", one.flag(), other.flag());
        }
    }
}

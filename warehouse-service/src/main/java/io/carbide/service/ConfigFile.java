package io.carbide.service;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The entries of a Java properties file. It notes which keys are asked for, so that any other can be refused. */
final class ConfigFile {
    private final Path file;
    private final Map<String, String> unread;
    private final Set<String> known = new TreeSet<>();

    ConfigFile(Path file, Map<String, String> entries) {
        this.file = file;
        this.unread = new TreeMap<>(entries);
    }

    static ConfigFile read(Path file) {
        Map<String, String> entries = new HashMap<>();
        Properties parser = new Properties() {
            private static final long serialVersionUID = 1L;

            @Override
            public synchronized @Nullable Object put(Object key, Object value) {
                if (entries.put(key.toString(), value.toString().strip()) != null) {
                    throw new IllegalArgumentException(key + " is set twice");
                }
                return null;
            }
        };
        try {
            parser.load(new StringReader(TextFiles.read(file)));
        } catch (IOException | IllegalArgumentException e) {
            throw invalid(file, e.getMessage());
        }
        return new ConfigFile(file, entries);
    }

    long number(String key, long lowest, long highest, long otherwise) {
        Optional<String> text = take(key);
        if (text.isEmpty()) {
            return otherwise;
        }
        Long number = Longs.tryParse(text.get());
        if (number == null || number < lowest || number > highest) {
            throw invalid(
                    file,
                    key + " must be a whole number from " + lowest + " to " + highest + ", but is '" + text.get()
                            + "'");
        }
        return number;
    }

    /** A wrong value is not quoted, since it may hold a password. */
    Optional<String> text(String key, String pattern, String expected) {
        Optional<String> text = take(key);
        if (text.isPresent() && !text.get().matches(pattern)) {
            throw invalid(file, key + " must be " + expected);
        }
        return text;
    }

    String requiredText(String key, String pattern, String expected) {
        return text(key, pattern, expected).orElseThrow(() -> invalid(file, key + " must be set to " + expected));
    }

    /** Values separated by commas. */
    List<String> list(String key) {
        return Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToList(take(key).orElse(""));
    }

    /** @param check throws {@link IllegalArgumentException} for a wrong value */
    List<String> list(String key, Consumer<String> check) {
        List<String> values = list(key);
        try {
            values.forEach(check);
        } catch (IllegalArgumentException e) {
            throw invalid(file, e.getMessage());
        }
        return values;
    }

    /** A relative path starts at the file's folder, so that it means the same wherever the server is started. */
    Optional<Path> path(String key) {
        return take(key).map(text -> {
            if (text.isEmpty() || text.startsWith("\"") || text.startsWith("~")) {
                throw invalid(file, key + " must be a path with no quotes and no ~, but is '" + text + "'");
            }
            return file.resolveSibling(text);
        });
    }

    /**
     * The entries whose keys have a prefix.
     *
     * @param check throws {@link IllegalArgumentException} for a wrong key or value
     */
    Map<String, String> section(String prefix, BiConsumer<String, String> check) {
        known.add(prefix + "*");
        Map<String, String> section = new TreeMap<>(unread);
        section.keySet().removeIf(key -> !key.startsWith(prefix));
        unread.keySet().removeAll(section.keySet());
        try {
            section.forEach(check);
        } catch (IllegalArgumentException e) {
            throw invalid(file, e.getMessage());
        }
        return section;
    }

    void refuseUnreadKeys() {
        if (!unread.isEmpty()) {
            throw invalid(
                    file,
                    "unknown key " + String.join(", ", unread.keySet()) + ". The keys are " + String.join(", ", known));
        }
    }

    private Optional<String> take(String key) {
        known.add(key);
        return Optional.ofNullable(unread.remove(key));
    }

    private static CarbideException invalid(Path file, @Nullable String reason) {
        return ErrorCode.INVALID_SETTING.error("Invalid configuration in %s: %s", file, reason);
    }
}

package io.carbide.table.ddl;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Age;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;

/** TBLPROPERTIES as given in a statement. Keys match in any case, and each is taken once by the code that knows it. */
final class TableOptions {
    private final SortedMap<String, String> left;

    TableOptions(Map<String, String> properties) {
        left = distinct(properties.entrySet());
    }

    static SortedMap<String, String> distinct(Collection<Map.Entry<String, String>> properties) {
        SortedMap<String, String> byKey = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Map.Entry<String, String> property : properties) {
            if (byKey.put(property.getKey(), property.getValue()) != null) {
                throw ErrorCode.INVALID_TABLE_DEFINITION.error("The property %s is given twice", property.getKey());
            }
        }
        return byKey;
    }

    boolean has(String key) {
        return left.containsKey(key);
    }

    Optional<String> take(String key) {
        return Optional.ofNullable(left.remove(key));
    }

    Optional<Integer> takeCount(String key, int max) {
        return take(key).map(text -> {
            Integer count = Ints.tryParse(text.strip());
            if (count == null || count < 1 || count > max) {
                throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                        "%s must be a whole number from 1 to %d, not '%s'", key, max, text);
            }
            return count;
        });
    }

    Optional<Boolean> takeFlag(String key) {
        return take(key).map(text -> {
            if (!StringUtils.equalsAnyIgnoreCase(text.strip(), "true", "false")) {
                throw ErrorCode.INVALID_TABLE_DEFINITION.error("%s must be true or false, not '%s'", key, text);
            }
            return Boolean.valueOf(text.strip());
        });
    }

    /** A length of time, as it was written. */
    Optional<String> takeAge(String key) {
        return take(key).map(text -> {
            if (Age.parse(text).isEmpty()) {
                throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                        "%s must be a number and a unit, such as '24 hours' or '0 seconds', not '%s'", key, text);
            }
            return text.strip();
        });
    }

    Optional<ZoneId> takeZone(String key) {
        return take(key).map(text -> {
            try {
                return ZoneId.of(text.strip());
            } catch (DateTimeException e) {
                throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                        "%s must be a time zone such as 'Europe/Berlin', not '%s'", key, text);
            }
        });
    }

    List<Column> takeColumns(String key, TableDefinition table) {
        List<Column> columns = new ArrayList<>();
        for (String name : Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .split(take(key).orElse(""))) {
            Column column = table.findColumn(name)
                    .orElseThrow(() -> ErrorCode.INVALID_TABLE_DEFINITION.error(
                            "%s names %s, which is not a column of the table", key, name));
            if (columns.contains(column)) {
                throw ErrorCode.INVALID_TABLE_DEFINITION.error("%s names %s twice", key, name);
            }
            columns.add(column);
        }
        return columns;
    }

    /** Takes the keys that have a prefix, and gives their values by the rest of the key. */
    Map<String, String> takeAll(String prefix) {
        Map<String, String> found = new LinkedHashMap<>();
        for (String key : List.copyOf(left.keySet())) {
            if (StringUtils.startsWithIgnoreCase(key, prefix)) {
                found.put(key.substring(prefix.length()), take(key).orElseThrow());
            }
        }
        return found;
    }
}

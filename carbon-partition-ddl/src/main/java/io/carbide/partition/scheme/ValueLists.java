package io.carbide.partition.scheme;

import com.google.common.base.Splitter;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The syntax of RANGE_INFO and LIST_INFO: values between commas, trimmed, with parentheses around groups. */
public final class ValueLists {
    private ValueLists() {}

    /** {@code "x, (p, q)"} gives {@code [[x], [p, q]]}. */
    public static List<List<String>> parse(String text) {
        List<List<String>> groups = new ArrayList<>();
        boolean isInGroup = false;
        for (String item : Splitter.on(',').trimResults().split(text)) {
            boolean opens = !isInGroup && item.startsWith("(");
            if (!isInGroup) {
                groups.add(new ArrayList<>());
            }
            boolean closes = (isInGroup || opens) && item.endsWith(")");
            String value = item.substring(opens ? 1 : 0, item.length() - (closes ? 1 : 0))
                    .strip();
            if (value.isEmpty() || value.contains("(") || value.contains(")")) {
                throw malformed(text);
            }
            groups.get(groups.size() - 1).add(value);
            isInGroup = (isInGroup || opens) && !closes;
        }
        if (isInGroup) {
            throw malformed(text);
        }
        return groups;
    }

    public static String format(List<List<String>> groups) {
        return groups.stream()
                .map(group -> group.size() == 1 ? group.get(0) : "(" + String.join(", ", group) + ")")
                .collect(Collectors.joining(", "));
    }

    private static CarbideException malformed(String text) {
        return ErrorCode.INVALID_PARTITION.error(
                "Cannot read the partition values '%s': one is empty, or the parentheses do not pair up on one level",
                text);
    }
}

package io.carbide.ingest.value;

import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a load's files write their values.
 *
 * @param nulls the texts that stand for NULL, besides an empty field
 * @param zone the zone of times that carry no offset
 */
public record Spelling(
        List<String> nulls,
        DecimalMark decimalMark,
        @Nullable String dateFormat,
        @Nullable String timestampFormat,
        ZoneId zone,
        RepeatedTime repeatedTime,
        boolean keepsSpaces)
        implements Serializable {
    public Spelling {
        nulls = List.copyOf(nulls);
    }

    /** The character before a fraction; the other one separates thousands. */
    public enum DecimalMark {
        UNSTATED,
        POINT,
        COMMA
    }

    /** Which instant a local time means when the clocks go back and it happens twice. */
    public enum RepeatedTime {
        REFUSE,
        EARLIER,
        LATER
    }

    /** Whether a field, already trimmed, stands for NULL in a column that is not text. */
    public boolean isNull(Field field) {
        return field.length() == 0 || (field.kind() != Field.Kind.TYPED && isMarker(field));
    }

    /** Whether a field stands for NULL in a text column. */
    public boolean isNullText(Field field) {
        return switch (field.kind()) {
            case NULL -> true;
            case PLAIN, ALWAYS_QUOTED -> field.length() == 0 || isMarker(field);
            case STRING -> isMarker(field);
            case QUOTED, TYPED -> false;
        };
    }

    private boolean isMarker(Field field) {
        for (int i = 0; i < nulls.size(); i++) {
            if (field.is(nulls.get(i))) {
                return true;
            }
        }
        return false;
    }
}

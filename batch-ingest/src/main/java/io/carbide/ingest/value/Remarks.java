package io.carbide.ingest.value;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** Counts the values that were loaded but that the user should hear about, so that no change is silent. */
public final class Remarks implements Serializable {
    private static final long serialVersionUID = 1L;

    /** How Hive, MySQL and PostgreSQL write NULL. */
    public static final String ESCAPED_NULL = "\\N";

    public static final String NAME_ESCAPED_NULL = "If it stands for NULL, use --null '\\N'";

    private long cutTimestamps;
    private long cutToMicros;
    private long escapedNulls;
    private long trimmedTexts;
    private long reformattedNumbers;
    private String reformattedExample = "";

    void countCutTimestamp(TargetColumn column) {
        if (column.micros()) {
            cutToMicros++;
        } else {
            cutTimestamps++;
        }
    }

    void countEscapedNull() {
        escapedNulls++;
    }

    void countTrimmedText() {
        trimmedTexts++;
    }

    void countReformattedNumber(String column, Field field) {
        reformattedNumbers++;
        reformattedExample = Field.show(field) + " in the column " + column;
    }

    public void add(Remarks other) {
        if (reformattedNumbers == 0 && other.reformattedNumbers > 0) {
            reformattedExample = other.reformattedExample;
        }
        cutTimestamps += other.cutTimestamps;
        cutToMicros += other.cutToMicros;
        escapedNulls += other.escapedNulls;
        trimmedTexts += other.trimmedTexts;
        reformattedNumbers += other.reformattedNumbers;
    }

    public void clear() {
        cutTimestamps = 0;
        cutToMicros = 0;
        escapedNulls = 0;
        trimmedTexts = 0;
        reformattedNumbers = 0;
    }

    public long cutTimestamps() {
        return cutTimestamps + cutToMicros;
    }

    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (cutTimestamps > 0) {
            warnings.add("Timestamps cut to milliseconds: " + cutTimestamps);
        }
        if (cutToMicros > 0) {
            warnings.add("Timestamps cut to microseconds: " + cutToMicros);
        }
        if (escapedNulls > 0) {
            warnings.add("Fields loaded as the text " + ESCAPED_NULL + ": " + escapedNulls + ". " + NAME_ESCAPED_NULL);
        }
        if (trimmedTexts > 0) {
            warnings.add(
                    "Texts loaded without the spaces around them: " + trimmedTexts + ". Keep those with --keep-spaces");
        }
        if (reformattedNumbers > 0) {
            warnings.add("Texts that look like long numbers which a spreadsheet has reformatted: " + reformattedNumbers
                    + ", such as " + reformattedExample + ". They were loaded as they stand");
        }
        return warnings;
    }
}

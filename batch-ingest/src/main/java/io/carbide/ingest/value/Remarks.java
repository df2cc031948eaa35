package io.carbide.ingest.value;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** Counts the values that were loaded but that the user should hear about, so that no change is silent. */
public final class Remarks implements Serializable {
    private static final long serialVersionUID = 1L;

    private long cutTimestamps;
    private long trimmedTexts;
    private long reformattedNumbers;
    private String reformattedExample = "";

    void countCutTimestamp() {
        cutTimestamps++;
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
        trimmedTexts += other.trimmedTexts;
        reformattedNumbers += other.reformattedNumbers;
    }

    public void clear() {
        cutTimestamps = 0;
        trimmedTexts = 0;
        reformattedNumbers = 0;
    }

    public long cutTimestamps() {
        return cutTimestamps;
    }

    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (cutTimestamps > 0) {
            warnings.add("Timestamps cut to milliseconds: " + cutTimestamps);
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

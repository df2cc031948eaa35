package io.carbide.ingest;

import java.util.Locale;

/** The options of a load. Each is a flag of {@code carbide load} and, by the same name, a parameter of the HTTP call. */
public enum LoadOption {
    TABLE("NAME", "The table to load, as name or database.name."),
    LABEL("ID", "Commits this load once: a repeat reports the first result."),
    DRY_RUN("", "Check and report everything, but store nothing."),
    OVERWRITE_WHERE("PREDICATE", "Replace the rows that match; every row of the files must match too."),
    MERGE_ON("NAMES", "The key's columns, separated by commas: a row replaces the stored one with its key."),
    LATEST_BY("NAME", "With --merge-on: of the rows with one key, stored or new, the highest in this column wins."),
    DELETE_WHEN("PREDICATE", "With --merge-on: a row that matches deletes the stored one with its key."),
    EXPECT_ROWS("N", "Fail unless the files hold exactly N rows, bad ones included."),
    MAX_BAD_ROWS("N", "Load the other rows if at most N are bad (default: 0)."),
    RETURN_REJECTS("", "Return the bad rows with the report."),
    RETURN_PREVIEW("", "With --dry-run: return the columns, the first rows and the first bad rows with the report."),
    IGNORE_EXTRA("", "Leave out fields that are not columns of the table."),
    ADD_COLUMNS("", "Add fields that are not columns to the table, in the same commit."),
    SERVER_PATH("PATH", "A file or folder on the server's own storage; may be repeated."),

    FORMAT("FORMAT", "csv, jsonl, parquet, orc or arrow (default: found from each file)."),
    ENCODING("NAME", "The encoding of text, such as windows-1252 (default: UTF-8)."),
    DELIMITER("TEXT", "The separator, or 'tab' (default: found among comma, semicolon, tab and pipe)."),
    QUOTE("CHAR", "The quote, or 'none' (default: a double quote)."),
    ESCAPE("CHAR", "The character that escapes a quote, such as a backslash; with --quote none, a separator too."),
    COLUMNS("NAMES", "The fields of files with no header, separated by commas; - skips one."),
    SKIP_LINES("N", "How many lines stand above the header or the first row."),
    SKIP_FOOTER("N", "How many lines at the end of each file are not rows."),

    NULL("TEXT", "A text that stands for NULL, besides an empty field; may be repeated."),
    DECIMAL_MARK("MARK", "point or comma; the other one separates thousands."),
    DATE_FORMAT("PATTERN", "The format of dates, such as dd/MM/yyyy."),
    TIMESTAMP_FORMAT(
            "PATTERN",
            "The format of timestamps, such as yyyyMMddHHmmss, or epoch-seconds, epoch-millis or epoch-micros."),
    TIMEZONE("ZONE", "The zone of times with no offset, such as Asia/Shanghai (default: the server's)."),
    REPEATED_TIME("WHICH", "earlier or later: the meaning of a time that happens twice as the clocks go back."),
    KEEP_SPACES("", "Keep the spaces around text that has no quotes."),

    CREATE("", "Create the table from the files, unless it exists."),
    MUST_CREATE("", "With --create: fail if the table exists."),
    TYPES(
            "COLUMNS",
            "With --create or --add-columns: types to use instead of inferred ones, as in 'zip STRING, seats INT'."),
    SORT_COLUMNS("NAMES", "With --create: the columns to sort by, separated by commas."),
    PARTITION_BY("NAME", "With --create: the partition column; alone, it gives a partition for each value."),
    RANGE_INFO("BOUNDS", "With --partition-by: the bounds of range partitions."),
    LIST_INFO("VALUES", "With --partition-by: the values of list partitions."),
    NUM_PARTITIONS("N", "With --partition-by: the number of hash partitions."),
    PARTITION_INTERVAL("INTERVAL", "With --partition-by: range partitions made as rows arrive, such as '1 month'.");

    private final String valueLabel;
    private final String description;

    LoadOption(String valueLabel, String description) {
        this.valueLabel = valueLabel;
        this.description = description;
    }

    /** The name of the HTTP parameter. */
    public String parameter() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String flag() {
        return "--" + parameter();
    }

    public boolean takesValue() {
        return !valueLabel.isEmpty();
    }

    /** Whether it only shapes the HTTP call's reply, and so is no flag. */
    public boolean isOfReply() {
        return this == RETURN_REJECTS || this == RETURN_PREVIEW;
    }

    public boolean isRepeatable() {
        return this == NULL || this == SERVER_PATH;
    }

    public String valueLabel() {
        return valueLabel;
    }

    public String description() {
        return description;
    }
}

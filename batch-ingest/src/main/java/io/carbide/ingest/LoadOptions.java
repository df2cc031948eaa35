package io.carbide.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Preconditions;
import com.google.common.collect.Iterables;
import io.carbide.engine.failure.Failures;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.SqlText;
import io.carbide.engine.statement.Guard;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.file.FileOptions;
import io.carbide.ingest.file.Format;
import io.carbide.ingest.row.BadRowPolicy;
import io.carbide.ingest.row.ColumnMatch;
import io.carbide.ingest.value.Field;
import io.carbide.ingest.value.Spelling;
import io.carbide.ingest.value.Spelling.DecimalMark;
import io.carbide.ingest.value.Spelling.RepeatedTime;
import io.carbide.ingest.value.TimePattern;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.TableName;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.types.DataType;

/** What a user asks of a load, checked as far as it can be without the table or the files. */
public final class LoadOptions {
    private static final int MAX_LABEL_LENGTH = 200;
    private static final int MAX_SKIPPED_LINES = 1000;
    /** The options that say how files are laid out, and how they write values. */
    static final List<LoadOption> READING = List.of(
            LoadOption.ENCODING,
            LoadOption.DELIMITER,
            LoadOption.QUOTE,
            LoadOption.ESCAPE,
            LoadOption.COLUMNS,
            LoadOption.SKIP_LINES,
            LoadOption.SKIP_FOOTER,
            LoadOption.NULL,
            LoadOption.DECIMAL_MARK,
            LoadOption.DATE_FORMAT,
            LoadOption.TIMESTAMP_FORMAT,
            LoadOption.TIMEZONE,
            LoadOption.REPEATED_TIME,
            LoadOption.KEEP_SPACES);

    /** The options that decide which rows a load stores, and so are part of its content. */
    private static final Iterable<LoadOption> SHAPING = Iterables.concat(
            READING,
            List.of(
                    LoadOption.OVERWRITE_WHERE,
                    LoadOption.MERGE_ON,
                    LoadOption.LATEST_BY,
                    LoadOption.DELETE_WHEN,
                    LoadOption.ADD_COLUMNS));

    final String table;
    final Optional<String> label;
    final boolean dryRun;
    final boolean returnsPreview;
    final Optional<String> overwriteWhere;
    final Optional<MergeOptions> merge;
    final Optional<Long> expectedRows;
    final BadRowPolicy badRows;
    final ColumnMatch.Extra extra;
    final FileOptions files;
    final Optional<NewTable> newTable;
    final boolean mustCreate;

    private final OptionValues given;

    private LoadOptions(OptionValues given) {
        this.given = given;
        table = given.text(LoadOption.TABLE).orElseThrow(() -> ErrorCode.INVALID_REQUEST.error("A load needs --table"));
        label = given.read(LoadOption.LABEL, LoadOptions::label);
        dryRun = given.isSet(LoadOption.DRY_RUN);
        given.requireFor(LoadOption.DRY_RUN, List.of(LoadOption.RETURN_PREVIEW));
        returnsPreview = given.isSet(LoadOption.RETURN_PREVIEW);
        overwriteWhere = given.text(LoadOption.OVERWRITE_WHERE);
        merge = MergeOptions.from(given);
        expectedRows = given.count(LoadOption.EXPECT_ROWS, Long.MAX_VALUE);
        badRows = new BadRowPolicy(
                given.count(LoadOption.MAX_BAD_ROWS, Long.MAX_VALUE).orElse(0L),
                given.isSet(LoadOption.RETURN_REJECTS));
        extra = extra(given);
        files = fileOptions(given);
        newTable = NewTable.from(given);
        given.requireFor(LoadOption.CREATE, List.of(LoadOption.MUST_CREATE));
        mustCreate = given.isSet(LoadOption.MUST_CREATE);
        spelling(ZoneOffset.UTC);
    }

    /**
     * Reads options by their {@link LoadOption#parameter} names.
     *
     * @throws CarbideException if one is unknown, or has a value that it cannot take
     */
    public static LoadOptions parse(Map<String, List<String>> parameters) {
        return new LoadOptions(new OptionValues(parameters));
    }

    private static String label(String text) {
        Preconditions.checkArgument(
                text.length() <= MAX_LABEL_LENGTH
                        && CharMatcher.javaIsoControl().matchesNoneOf(text),
                "it must have at most %s characters, and no control character",
                MAX_LABEL_LENGTH);
        return text;
    }

    private static ColumnMatch.Extra extra(OptionValues given) {
        given.refuseTogether(LoadOption.ADD_COLUMNS, LoadOption.IGNORE_EXTRA);
        if (given.isSet(LoadOption.ADD_COLUMNS)) {
            return ColumnMatch.Extra.ADD;
        }
        if (given.has(LoadOption.TYPES) && !given.has(LoadOption.CREATE)) {
            throw ErrorCode.INVALID_REQUEST.error("--types needs --create or --add-columns");
        }
        return given.isSet(LoadOption.IGNORE_EXTRA) ? ColumnMatch.Extra.IGNORE : ColumnMatch.Extra.REFUSE;
    }

    private static FileOptions fileOptions(OptionValues given) {
        Optional<Character> quote =
                given.read(LoadOption.QUOTE, LoadOptions::quote).orElse(Optional.of('"'));
        Optional<String> delimiter = given.read(LoadOption.DELIMITER, text -> {
            String separator = text.equalsIgnoreCase("tab") || text.equals("\\t") ? "\t" : text;
            Preconditions.checkArgument(
                    CharMatcher.anyOf("\r\n" + quote.orElse('\n')).matchesNoneOf(separator),
                    "it cannot hold a line break or the quote");
            return separator;
        });
        Map<String, Format> formats = Map.of(
                "csv",
                Format.CSV,
                "tsv",
                Format.CSV,
                "jsonl",
                Format.JSONL,
                "json",
                Format.JSONL,
                "parquet",
                Format.PARQUET,
                "orc",
                Format.ORC,
                "arrow",
                Format.ARROW);
        return new FileOptions(
                given.choice(LoadOption.FORMAT, formats, "csv, jsonl, parquet, orc or arrow")
                        .orElse(null),
                given.read(LoadOption.ENCODING, LoadOptions::encoding).orElse(UTF_8),
                delimiter.orElse(null),
                quote,
                given.read(LoadOption.ESCAPE, text -> escape(text, delimiter))
                        .filter(escape -> !quote.equals(Optional.of(escape))),
                given.names(LoadOption.COLUMNS),
                given.count(LoadOption.SKIP_LINES, MAX_SKIPPED_LINES)
                        .map(Long::intValue)
                        .orElse(null),
                given.count(LoadOption.SKIP_FOOTER, MAX_SKIPPED_LINES)
                        .map(Long::intValue)
                        .orElse(null),
                given.isSet(LoadOption.ADD_COLUMNS),
                given.isSet(LoadOption.IGNORE_EXTRA));
    }

    private static char escape(String text, Optional<String> delimiter) {
        Preconditions.checkArgument(
                text.matches("[\\p{Punct}&&[^,;|]]") && !delimiter.orElse("").contains(text),
                "use one punctuation mark of ASCII that is not a separator");
        return text.charAt(0);
    }

    private static Optional<Character> quote(String text) {
        if (text.equalsIgnoreCase("none")) {
            return Optional.empty();
        }
        Preconditions.checkArgument(
                text.matches("[^\\s,;|]") && text.length() == 1, "use one character that is not a separator, or none");
        return Optional.of(text.charAt(0));
    }

    private static Charset encoding(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("use a name such as UTF-8, windows-1252, GB18030 or UTF-16", e);
        }
    }

    /** How the files write their values, given the zone to use where the user names none. */
    Spelling spelling(ZoneId defaultZone) {
        Map<String, DecimalMark> marks = Map.of(
                "point", DecimalMark.POINT, ".", DecimalMark.POINT, "comma", DecimalMark.COMMA, ",", DecimalMark.COMMA);
        Map<String, RepeatedTime> repeats = Map.of("earlier", RepeatedTime.EARLIER, "later", RepeatedTime.LATER);
        return new Spelling(
                given.all(LoadOption.NULL),
                given.choice(LoadOption.DECIMAL_MARK, marks, "point or comma").orElse(DecimalMark.UNSTATED),
                given.read(LoadOption.DATE_FORMAT, TimePattern::of)
                        .map(TimePattern::toString)
                        .orElse(null),
                given.read(LoadOption.TIMESTAMP_FORMAT, TimePattern::of)
                        .map(TimePattern::toString)
                        .orElse(null),
                given.read(LoadOption.TIMEZONE, ZoneId::of).orElse(defaultZone),
                given.choice(LoadOption.REPEATED_TIME, repeats, "earlier or later")
                        .orElse(RepeatedTime.REFUSE),
                given.isSet(LoadOption.KEEP_SPACES));
    }

    /** The types that replace inferred ones, by the names that the user wrote. */
    Map<String, DataType> statedTypes() {
        Map<String, DataType> stated = new LinkedHashMap<>();
        try {
            given.text(LoadOption.TYPES).map(SparkGrammar::parseColumns).ifPresent(struct -> Arrays.stream(
                            struct.fields())
                    .forEach(field -> stated.put(field.name(), field.dataType())));
        } catch (Exception e) {
            // Spark's ParseException is checked, but Scala does not declare it.
            throw ErrorCode.INVALID_REQUEST.error(
                    "Invalid --types: %s. Write it as in 'zip STRING, seats INT'",
                    Failures.classify(e).getMessage());
        }
        return stated;
    }

    /** Whether the load reads or removes stored rows, and so needs the table to itself. */
    boolean changesStoredRows() {
        return overwriteWhere.isPresent() || merge.isPresent();
    }

    boolean addsColumns() {
        return extra == ColumnMatch.Extra.ADD;
    }

    /** What the load needs on a table that exists, apart from SELECT on the columns that it compares. */
    Set<Privilege> privileges() {
        Set<Privilege> needed = EnumSet.of(Privilege.INSERT);
        if (merge.isPresent()) {
            needed.add(Privilege.UPDATE);
        }
        if (overwriteWhere.isPresent()
                || merge.flatMap(MergeOptions::deleteWhen).isPresent()) {
            needed.add(Privilege.DELETE);
        }
        if (addsColumns()) {
            needed.add(Privilege.ALTER);
        }
        return needed;
    }

    void authorize(List<String> target, Guard guard) {
        privileges().forEach(privilege -> guard.require(privilege, target));
        merge.ifPresent(named -> guard.requireColumns(target, named.compared()));
    }

    TableName tableName(StatementContext context) {
        try {
            return TableName.of(
                    Scala.list(context.session().sessionState().sqlParser().parseMultipartIdentifier(table)), context);
        } catch (ParseException e) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "Invalid --table %s: write a name, or database.name", Field.show(table));
        }
    }

    public List<String> serverPaths() {
        return given.all(LoadOption.SERVER_PATH);
    }

    /** The options that decide which rows are stored, in a form that is the same whenever they are. */
    Map<String, List<String>> shaping() {
        Map<String, List<String>> shaping = new TreeMap<>();
        for (LoadOption option : SHAPING) {
            if (option.takesValue() ? !given.all(option).isEmpty() : given.isSet(option)) {
                shaping.put(
                        option.flag(),
                        option.takesValue()
                                ? given.all(option).stream().sorted().toList()
                                : List.of());
            }
        }
        return shaping;
    }

    /** How the load appears where statements are listed. */
    public String describe() {
        return "LOAD INTO " + table
                + label.map(text -> " LABEL " + SqlText.string(text)).orElse("");
    }
}

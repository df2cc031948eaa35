package io.carbide.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.Tokens;
import io.carbide.governance.allow.AllowList;
import io.carbide.router.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.types.DataType;

/**
 * Draws selective queries on {@link AwkwardValues#rows}. A call is one of Spark's own examples of an allowed function,
 * with columns, awkward values and other calls in the place of its constants.
 */
final class RandomLookups {
    private static final Pattern EXAMPLE = Pattern.compile("(?m)> SELECT ((?:(?! FROM VALUES|\\?).)+);$");
    /** A large number would have these fill the heap. */
    private static final Pattern SIZED =
            Pattern.compile("repeat|space|pad|sequence|array_insert|format_number|round|ceil|floor");
    /** Two runs would differ. */
    private static final Pattern CLOCK = Pattern.compile("now|cur|localtimestamp|unix_timestamp\\(\\)");

    private static final Pattern HOLE = Pattern.compile("\\?(\\d+)");
    private static final List<String> OPERATORS = List.of("=", "=", "<=>", "<>", "<", "<=", ">", ">=");
    private static final List<String> TYPES = List.of(
            "TINYINT",
            "INT",
            "BIGINT",
            "FLOAT",
            "DOUBLE",
            "DECIMAL(5,1)",
            "DECIMAL(38,20)",
            "STRING",
            "DATE",
            "TIMESTAMP",
            "TIMESTAMP_NTZ",
            "BOOLEAN");

    /** A value that is compared to, which each run of a statement may change. */
    private record Hole(List<Object> choices, Object first, boolean isParameter) {}

    /** A text in which {@code ?7} stands for the hole of that number. */
    final class Statement {
        private final String text = query();
        private final List<Hole> ownHoles = List.copyOf(holes);

        boolean isOrdered() {
            return text.contains("ORDER BY");
        }

        /** The values are mostly of the same types as before, so that the shape is too. */
        Request withNewValues() {
            List<Object> parameters = new ArrayList<>();
            String sql = HOLE.matcher(text).replaceAll(place -> {
                Hole hole = ownHoles.get(Integer.parseInt(place.group(1)));
                Object value = oneIn(30)
                        ? null
                        : pick(hole.choices().stream()
                                .filter(other ->
                                        other.getClass() == hole.first().getClass())
                                .toList());
                if (hole.isParameter()) {
                    parameters.add(value);
                }
                return hole.isParameter() ? "?" : Matcher.quoteReplacement(AwkwardValues.literal(value));
            });
            return Request.of(sql).withParameters(parameters);
        }
    }

    private final String table;
    private final Function<String, Optional<DataType>> typeOf;
    private final List<String> examples;
    private final Map<String, Optional<DataType>> typesOfExamples = new HashMap<>();
    private final List<Hole> holes = new ArrayList<>();
    private final Random random = new Random();

    /** @param typeOf the type of a query's first column, if the query is valid and works row by row */
    RandomLookups(String table, Function<String, Optional<DataType>> typeOf) throws IOException {
        this.table = table;
        this.typeOf = typeOf;
        this.examples = Arrays.stream(Resources.toString(AllowList.class.getResource("functions.txt"), UTF_8)
                        .split("\\s+"))
                .flatMap(
                        name -> Scala.optional(
                                FunctionRegistry$.MODULE$.builtin().lookupFunction(FunctionIdentifier.apply(name)))
                                .stream())
                .flatMap(function -> EXAMPLE.matcher(function.getExamples()).results())
                .map(example -> example.group(1))
                .filter(example -> !CLOCK.matcher(example).find())
                .toList();
    }

    Statement draw(long seed) {
        random.setSeed(new Random(seed).nextLong());
        while (true) {
            holes.clear();
            Statement statement = new Statement();
            String sample = HOLE.matcher(statement.text)
                    .replaceAll(hole -> Matcher.quoteReplacement(AwkwardValues.literal(
                            holes.get(Integer.parseInt(hole.group(1))).first())));
            // Most mistakes of type are dropped, as they would take the place of better trials.
            if (typeOf.apply(sample).isPresent() || oneIn(20)) {
                return statement;
            }
        }
    }

    private String query() {
        String source = oneIn(6) ? "(SELECT * FROM " + table + " WHERE " + comparison() + ")" : table;
        String order =
                switch (random.nextInt(8)) {
                    case 0 -> " ORDER BY " + expression(family(), 1) + " DESC, id LIMIT 4";
                    case 1 -> " ORDER BY id LIMIT 5 OFFSET 1";
                    default -> "";
                };
        String column = oneIn(3) ? pick(List.of("*", "list[0], dict['a'], pair.x")) : call(Optional.empty(), 1);
        return "SELECT id AS n, %s FROM %s WHERE %s AND %s%s".formatted(column, source, key(), condition(2), order);
    }

    private String key() {
        Supplier<String> key = () -> hole(List.of("a", "a", "a", "b", "b", "a😀", "none"));
        return switch (random.nextInt(5)) {
            case 0 -> "k IN (" + key.get() + ", " + key.get() + ")";
            case 1 -> "k LIKE " + hole(List.of("a%", "a😀%", "b", "a_"));
            case 2 -> "k BETWEEN 'a' AND " + key.get();
            default -> "k = " + key.get();
        };
    }

    private String condition(int depth) {
        return switch (depth == 0 ? -1 : random.nextInt(9)) {
            case 0 -> "(" + condition(depth - 1) + " AND " + condition(depth - 1) + ")";
            case 1, 2 -> "(" + condition(depth - 1) + " OR " + condition(depth - 1) + ")";
            case 3 -> "NOT (" + condition(depth - 1) + ")";
            case 4 -> "(" + condition(depth - 1) + ") " + pick(List.of("IS NULL", "IS NOT NULL", "IS NOT TRUE"));
            default -> comparison();
        };
    }

    private String comparison() {
        AwkwardValues family = family();
        String subject = oneIn(2) ? column(family) : oneIn(8) ? "k" : expression(family, 2);
        AwkwardValues other = oneIn(4) ? family() : isNumber(family) ? number() : family;
        return switch (random.nextInt(10)) {
            case 0 -> subject + " BETWEEN " + operand(other) + " AND " + operand(other);
            case 1, 2 ->
                Stream.generate(() -> operand(other))
                        .limit(pick(List.of(1, 2, 3, 14)))
                        .collect(Collectors.joining(", ", subject + pick(List.of(" IN (", " NOT IN (")), ")"));
            case 3 ->
                expression(AwkwardValues.TEXT, 1)
                        + pick(List.of(" LIKE ", " LIKE ", " NOT LIKE ", " ILIKE ", " RLIKE "))
                        + operand(AwkwardValues.TEXT);
            case 4 -> (oneIn(2) ? operand(other) : expression(other, 1)) + " " + pick(OPERATORS) + " " + subject;
            default -> subject + " " + pick(OPERATORS) + " " + operand(other);
        };
    }

    private String operand(AwkwardValues family) {
        return oneIn(12) ? "CAST(" + hole(family.values) + " AS " + pick(TYPES) + ")" : hole(family.values);
    }

    private String expression(AwkwardValues family, int depth) {
        return switch (depth == 0 ? -1 : random.nextInt(8)) {
            case 0 -> "CAST(" + expression(family(), depth - 1) + " AS " + pick(TYPES) + ")";
            case 1 ->
                "CAST(" + column(family == AwkwardValues.DAY ? AwkwardValues.TIME : family()) + " AS "
                        + pick(family.columns).split(" ")[1] + ")";
            case 2 -> "CASE WHEN " + comparison() + " THEN " + operand(family) + " ELSE " + column(family) + " END";
            case 3, 4, 5, 6 -> call(Optional.of(family), depth - 1);
            default -> column(family);
        };
    }

    private String call(Optional<AwkwardValues> family, int depth) {
        String example = Stream.generate(() -> pick(examples))
                .filter(any -> typesOfExamples
                        .computeIfAbsent(any, call -> typeOf.apply("SELECT (" + call + ")"))
                        .filter(type ->
                                family.isEmpty() || AwkwardValues.of(type).equals(family))
                        .isPresent())
                .findFirst()
                .orElseThrow();
        List<Token> tokens = new Tokens(example).all();
        StringBuilder text = new StringBuilder();
        for (int at = 0; at < tokens.size() - 1; at++) {
            Token token = tokens.get(at);
            // A constant that follows a word belongs to it, as in INTERVAL 1 DAY.
            boolean isFree = at == 0 || !tokens.get(at - 1).getText().matches("\\w+");
            Optional<AwkwardValues> kind = Optional.ofNullable(
                    switch (token.getType()) {
                        case SqlBaseLexer.STRING_LITERAL ->
                            token.getText().matches("'\\d{4}-\\d\\d-.*")
                                    ? pick(List.of(AwkwardValues.DAY, AwkwardValues.TIME))
                                    : AwkwardValues.TEXT;
                        case SqlBaseLexer.INTEGER_VALUE ->
                            SIZED.matcher(example).find() ? null : oneIn(4) ? number() : AwkwardValues.WHOLE;
                        case SqlBaseLexer.DECIMAL_VALUE -> number();
                        case SqlBaseLexer.TRUE, SqlBaseLexer.FALSE -> AwkwardValues.TRUTH;
                        default -> null;
                    });
            text.append(kind.filter(any -> isFree && !oneIn(3))
                            .map(own -> oneIn(4) ? operand(own) : expression(own, oneIn(3) ? depth : 0))
                            .orElse(token.getText()))
                    .append(' ');
        }
        return "(" + text + ")";
    }

    private String hole(List<Object> choices) {
        holes.add(new Hole(choices, pick(choices), oneIn(2)));
        return "?" + (holes.size() - 1);
    }

    private String column(AwkwardValues family) {
        return pick(family.columns).split(" ")[0];
    }

    private AwkwardValues family() {
        return oneIn(3) ? AwkwardValues.TEXT : oneIn(3) ? number() : pick(List.of(AwkwardValues.values()));
    }

    private AwkwardValues number() {
        return pick(Arrays.stream(AwkwardValues.values())
                .filter(RandomLookups::isNumber)
                .toList());
    }

    private static boolean isNumber(AwkwardValues family) {
        return family == AwkwardValues.WHOLE || family == AwkwardValues.DECIMAL || family == AwkwardValues.FLOATING;
    }

    private boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}

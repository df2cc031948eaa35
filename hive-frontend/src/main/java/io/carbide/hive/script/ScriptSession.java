package io.carbide.hive.script;

import io.carbide.router.fallback.HiveStatement;
import io.carbide.state.error.CarbideException.Position;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;

/** The part of a Hive session that Spark knows nothing of: variables, and Hive's own settings. Not for several threads. */
public final class ScriptSession {
    /** Beeline's commands that only change what it prints, or where it connects. */
    private static final Set<String> HARMLESS_COMMANDS =
            Set.of("set", "outputformat", "verbose", "brief", "connect", "close", "closeall", "quit", "q", "exit");

    private final Variables variables = new Variables();
    private final Map<String, String> hiveSettings = new HashMap<>();

    public ScriptSession(Map<String, String> hivevars) {
        hivevars.forEach(this::define);
    }

    public void define(String hivevar, String value) {
        variables.set(Variables.HIVEVAR + hivevar, value);
    }

    /** Whether the server, and so its settings guard, decides about a key. */
    public static boolean isServersKey(String key) {
        return key.startsWith("spark.") || key.startsWith("carbide.");
    }

    /** Hive's own keys that have been set and that a Hive engine is to be told of. */
    public Map<String, String> hiveSettings() {
        return Map.copyOf(hiveSettings);
    }

    /** What a key has been SET to. */
    public Optional<String> valueOf(String key) {
        return variables.find(Variables.HIVECONF + key);
    }

    public Step prepare(String statement) {
        return prepare(statement, Variables.NO_STAND_INS);
    }

    /** The index into a statement of a position in the step just made of it. Empty for a SET that was reworded. */
    public Optional<Integer> originOf(Position position, Step step, String statement) {
        String expanded = variables.expand(statement, Variables.NO_STAND_INS);
        if (!expanded.strip().equals(step.sql())) {
            return Optional.empty();
        }
        int offset = expanded.length() - expanded.stripLeading().length() + position.offsetIn(step.sql());
        return Optional.of(variables.originOf(offset, statement));
    }

    /** @param standIns gives values for variables that have none, by their names with the prefix */
    public Step prepare(String statement, Function<String, Optional<String>> standIns) {
        String sql = variables.expand(statement, standIns).strip();
        if (sql.startsWith("!")) {
            return beelineCommand(sql);
        }
        List<String> unset = Variables.namedIn(sql);
        List<String> warnings = new ArrayList<>();
        SqlBaseLexer lexer = Variables.lexerOf(sql);
        Token first = Stream.generate(lexer::nextToken)
                .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL)
                .findFirst()
                .orElseThrow();
        // Hive takes the rest of these two as plain text, with no quotes or comments.
        boolean isSetting = first.getType() == SqlBaseLexer.SET || first.getType() == SqlBaseLexer.RESET;
        String rest = isSetting ? sql.substring(sql.offsetByCodePoints(0, first.getStopIndex() + 1)) : "";
        String key = StringUtils.stripEnd(StringUtils.substringBefore(rest, '=').strip(), ";");
        String name = key.contains(":") ? key : Variables.HIVECONF + key;
        if (first.getType() == SqlBaseLexer.RESET) {
            reset(key.isEmpty() ? any -> any.startsWith(Variables.HIVECONF) : name::equals);
        }
        if (!isSetting || !key.matches("[^\\s`-]\\S*")) {
            unset.forEach(reference -> warnings.add(checkUnset(reference)));
            return new Step(Step.Kind.FOR_THE_SERVER, sql, List.of(), warnings, unset);
        }
        boolean assigns = first.getType() == SqlBaseLexer.SET && rest.contains("=");
        String value =
                StringUtils.stripEnd(StringUtils.substringAfter(rest, '=').strip(), "; ");
        if (assigns) {
            set(name, value).ifPresent(warnings::add);
        }
        String setting = StringUtils.removeStart(name, Variables.HIVECONF);
        if (isServersKey(setting)) {
            String forServer = first.getText() + " " + setting + (assigns ? "=" + value : "");
            return new Step(Step.Kind.FOR_THE_SERVER, forServer, List.of(), warnings, unset);
        }
        boolean asks = first.getType() == SqlBaseLexer.SET && !assigns;
        return new Step(
                asks || name.startsWith(Variables.HIVEVAR) ? Step.Kind.DONE : Step.Kind.HIVE_SETTING,
                sql,
                asks ? List.of(key + variables.find(name).map("="::concat).orElse(" is undefined")) : List.of(),
                warnings,
                unset);
    }

    /** Hive would leave such a reference in the text, and so write a partition that is named after it. */
    private static String checkUnset(String reference) {
        if (reference.startsWith(Variables.HIVEVAR) || reference.startsWith(Variables.HIVECONF)) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "${%s} has no value. Give it one with SET %<s=..., or with --hivevar", reference);
        }
        return "${" + reference + "} has no value, and stays as it is";
    }

    /** Gives a warning for a key that is Hive's own. */
    private Optional<String> set(String name, String value) {
        String key = StringUtils.removeStart(name, Variables.HIVECONF);
        if (!name.startsWith(Variables.HIVEVAR) && !name.startsWith(Variables.HIVECONF)) {
            throw ErrorCode.INVALID_SETTING.error("Cannot set %s: only hivevar: and hiveconf: names can be set", name);
        }
        variables.set(name, value);
        if (name.startsWith(Variables.HIVEVAR) || isServersKey(key)) {
            return Optional.empty();
        }
        // Hive would expand a reference that is left, from its own environment too.
        if (HiveStatement.isSafeSetting(key) && !value.contains("${")) {
            hiveSettings.put(key, value);
            return Optional.of(key + " is ignored on Spark. It goes with statements that fall back to Hive");
        }
        hiveSettings.remove(key);
        return Optional.of(key + " is ignored, other than as ${hiveconf:" + key + "}");
    }

    private void reset(Predicate<String> byName) {
        variables.removeIf(byName);
        hiveSettings.keySet().removeIf(key -> byName.test(Variables.HIVECONF + key));
    }

    private static Step beelineCommand(String line) {
        String command = StringUtils.stripEnd(line.substring(1).strip().split("\\s")[0], ";");
        if (!HARMLESS_COMMANDS.contains(command)) {
            throw ErrorCode.NOT_SUPPORTED.error("!%s is a command of beeline's, which only beeline can run", command);
        }
        return new Step(
                Step.Kind.DONE, line, List.of(), List.of("Beeline's command !" + command + " is ignored"), List.of());
    }
}

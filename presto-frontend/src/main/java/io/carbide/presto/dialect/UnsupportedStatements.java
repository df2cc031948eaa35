package io.carbide.presto.dialect;

import io.carbide.presto.dialect.Lexeme.Kind;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Refuses by name the statements and clauses of Presto's and Trino's grammars that Carbide lacks. They are told by a statement's
 * outline, which is its tokens outside brackets.
 */
final class UnsupportedStatements {
    private static final int LONGEST_OUTLINE = 200;

    private static final String NAME = "\\S+(?: \\. \\S+)*";
    private static final String ALTER_TABLE = "ALTER TABLE (?:IF EXISTS )?" + NAME;
    private static final String ROLES_ARE_GLOBAL = "Roles hold for the whole server";
    private static final String ONLY_ADMINISTRATORS = "Only administrators grant and revoke";

    /** @param outline its groups, together, name what is refused */
    private record Refusal(Pattern outline, String advice) {
        Refusal(String outline, String advice) {
            this(Pattern.compile(outline + "(?: |$)"), advice);
        }
    }

    private static final List<Refusal> REFUSALS = List.of(
            new Refusal("((?:CREATE|DROP|ALTER) CATALOG)", "The only catalog is " + MetadataTable.CATALOG),
            new Refusal("(CREATE|DROP|ALTER|SHOW CREATE)(?: OR REPLACE)?(?: TEMPORARY)? (FUNCTION)", ""),
            new Refusal("(WITH FUNCTION) " + NAME + " \\( RETURNS", ""),
            new Refusal("(WITH SESSION) " + NAME + " =", "Use SET SESSION"),
            new Refusal("(CREATE (?:TYPE|VECTOR INDEX)|DENY)", ""),
            new Refusal(
                    "(CALL) (?!SYSTEM \\. RUNTIME \\. KILL_QUERY )\\S+",
                    "The only procedure is system.runtime.kill_query"),
            new Refusal("(CREATE|DROP|ALTER|SHOW)(?: OR REPLACE)? (BRANCH|BRANCHES)", "See SHOW VERSIONS FOR TABLE"),
            new Refusal(ALTER_TABLE + " (CREATE|DROP)(?: OR REPLACE)? (BRANCH|TAG)", "See SHOW VERSIONS FOR TABLE"),
            new Refusal(ALTER_TABLE + " ((?:ADD|DROP) CONSTRAINT|ADD PRIMARY KEY|ADD UNIQUE)", ""),
            new Refusal(
                    ALTER_TABLE + " (EXECUTE (?!OPTIMIZE$)\\S+)",
                    "There is only EXECUTE optimize, with no argument or condition"),
            new Refusal("ALTER (?:SCHEMA|TABLE|VIEW|MATERIALIZED VIEW) " + NAME + " (SET AUTHORIZATION)", "Use GRANT"),
            new Refusal(ALTER_TABLE + " (ALTER)(?: COLUMN)? " + NAME + " (FIRST$|AFTER(?= \\S+$)|SET NOT NULL)", ""),
            new Refusal("(ALTER SCHEMA) " + NAME + " (RENAME)", ""),
            new Refusal("(ALTER VIEW) " + NAME + " (REFRESH)", "A view follows the types of its tables"),
            new Refusal("(CREATE SCHEMA) (?:IF NOT EXISTS )?" + NAME + " (AUTHORIZATION|WITH(?= \\())", ""),
            new Refusal("(ANALYZE) " + NAME + " (WITH)", "Every column is analyzed"),
            new Refusal("(SHOW CREATE SCHEMA)", ""),
            new Refusal("(SHOW CREATE MATERIALIZED VIEW)", "SHOW MATERIALIZED VIEWS gives the definitions"),
            new Refusal("(COMMENT ON MATERIALIZED.VIEW)", ""),
            new Refusal("(SHOW FUNCTIONS (?:FROM|IN))", "No function belongs to a schema"),
            new Refusal("(SHOW CURRENT ROLES|SHOW ROLE GRANTS|SHOW ROLES (?:FROM|IN))", "Use SHOW ROLES"),
            new Refusal("(SET ROLE)", "All of a user's roles are in effect"),
            new Refusal("(SET PATH)", ""),
            new Refusal("(SET TIME ZONE)", "Use the client's time zone, or SET SESSION spark.sql.session.timeZone"),
            new Refusal("(CREATE ROLE) \\S+ (WITH ADMIN)", ONLY_ADMINISTRATORS),
            new Refusal("((?:CREATE|DROP) ROLE) \\S+ (IN)", ROLES_ARE_GLOBAL),
            new Refusal("(DROP ROLE IF EXISTS)", ""),
            new Refusal("(REVOKE (?:GRANT|ADMIN) OPTION)", ONLY_ADMINISTRATORS),
            new Refusal("(?:GRANT|REVOKE) .* (WITH (?:GRANT|ADMIN) OPTION|GRANTED BY)", ONLY_ADMINISTRATORS),
            new Refusal("(GRANT|REVOKE) .* (IN) \\S+$", ROLES_ARE_GLOBAL),
            new Refusal("(GRANT|REVOKE) \\S+(?: , \\S+)+ (TO|FROM)", "Name one role in each statement"));

    private UnsupportedStatements() {}

    /** Leaves the cursor where it is. */
    static void check(Cursor in) {
        if (in.isAt("SELECT") || in.isAt("INSERT")) {
            return;
        }
        String outline = outlineAt(in);
        for (Refusal refusal : REFUSALS) {
            Matcher found = refusal.outline.matcher(outline);
            if (found.lookingAt()) {
                String name = found.groupCount() == 1 ? found.group(1) : found.group(1) + gap(found) + found.group(2);
                throw in.error(
                        ErrorCode.NOT_SUPPORTED,
                        name + " is not supported" + (refusal.advice.isEmpty() ? "" : ". " + refusal.advice),
                        in.peek());
            }
        }
    }

    private static String gap(Matcher found) {
        return found.start(2) == found.end(1) + 1 ? " " : " ... ";
    }

    /** A bracket stands for itself and its contents, and a quote for a string, a number or a quoted name. */
    private static String outlineAt(Cursor in) {
        List<String> words = new ArrayList<>();
        int depth = 0;
        for (int ahead = 0; in.peek(ahead).kind() != Kind.END && words.size() < LONGEST_OUTLINE; ahead++) {
            Lexeme token = in.peek(ahead);
            if (depth == 0) {
                words.add(token.keyword().isEmpty() ? "'" : token.keyword());
            }
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        }
        return String.join(" ", words);
    }
}

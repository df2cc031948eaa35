package io.carbide.governance.grant;

import com.google.common.base.Joiner;
import io.carbide.engine.failure.Failures;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.Excerpt;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.governance.access.Restriction;
import io.carbide.governance.allow.AllowList;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.catalog.KnownTable;
import io.carbide.governance.catalog.KnownTables;
import io.carbide.governance.grant.Grant.Grantee;
import io.carbide.governance.grant.Grants.Book;
import io.carbide.governance.policy.Restrictions;
import io.carbide.state.error.ErrorCode;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * <pre>
 * CREATE [OR REPLACE] ROW FILTER name ON table FOR grantee, ... AS condition
 * CREATE [OR REPLACE] MASK name ON table (column) FOR grantee, ... AS value
 * DROP { ROW FILTER | MASK } [IF EXISTS] name ON table
 * SHOW { ROW FILTERS | MASKS } [ON table]
 * </pre>
 */
public final class PolicyStatements {
    private final Grants grants;
    private final GrantStatements grantStatements;
    private final KnownTables tables;
    private final AllowList allowList;

    public PolicyStatements(Grants grants, GrantStatements grantStatements, KnownTables tables, AllowList allowList) {
        this.grants = grants;
        this.grantStatements = grantStatements;
        this.tables = tables;
        this.allowList = allowList;
    }

    public Optional<Command> parse(Tokens tokens) {
        boolean replaces = tokens.accept("CREATE", "OR", "REPLACE");
        Optional<Command> command;
        if (replaces || tokens.accept("CREATE")) {
            command = isMaskAt(tokens, "").map(isMask -> create(tokens, isMask, replaces));
        } else if (tokens.accept("DROP")) {
            command = isMaskAt(tokens, "").map(isMask -> drop(tokens, isMask));
        } else {
            command = tokens.accept("SHOW")
                    ? isMaskAt(tokens, "S").map(isMask -> show(tokens, isMask))
                    : Optional.empty();
        }
        if (command.isEmpty()) {
            tokens.rewind();
        } else if (grantStatements.authority() == GrantStatements.Authority.RANGER) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "This server takes its decisions from Ranger, so row filters and masks are kept there");
        }
        return command;
    }

    /** Empty for any other kind of statement. */
    private static Optional<Boolean> isMaskAt(Tokens tokens, String ending) {
        if (tokens.accept("MASK" + ending)) {
            return Optional.of(true);
        }
        return tokens.accept("ROW", "FILTER" + ending) ? Optional.of(false) : Optional.empty();
    }

    private Command create(Tokens tokens, boolean isMask, boolean replaces) {
        String name = GrantStatements.nameAt(tokens);
        List<String> written = tableAt(tokens);
        String column = isMask ? columnAt(tokens) : "";
        tokens.expect("FOR");
        List<Function<Book, Grantee>> grantees =
                GrantStatements.listOf(tokens, () -> GrantStatements.granteeAt(tokens));
        tokens.expect("AS");
        Excerpt expression = tokens.remainingText();
        return context -> {
            KnownTable table = find(written, context);
            Restriction restriction =
                    expression.readAsExpression(sql -> check(Restriction.of(name, table, column, sql), table, context));
            return grantStatements
                    .changing(grantees, (book, same) -> {
                        if (book.policies().removeIf(policy -> policy.isNamed(name, isMask, table.key()))
                                && !replaces) {
                            throw ErrorCode.ALREADY_EXISTS.error("%s already has the %s", table.name(), restriction);
                        }
                        List<Grantee> named = grantees.stream()
                                .map(grantee -> grantee.apply(book))
                                .toList();
                        named.forEach(grantStatements::requireUser);
                        named.forEach(grantee -> book.policies().add(new Policy(grantee, table.key(), restriction)));
                        return "CREATE %s %s ON %s FOR %s"
                                .formatted(
                                        wordsFor(isMask),
                                        name,
                                        table.name().withColumn(column),
                                        Joiner.on(", ").join(named));
                    })
                    .run(context);
        };
    }

    private Command drop(Tokens tokens, boolean isMask) {
        boolean mayBeAbsent = tokens.accept("IF", "EXISTS");
        String name = GrantStatements.nameAt(tokens);
        List<String> written = tableAt(tokens);
        tokens.expectEnd();
        return grantStatements.changing((book, context) -> {
            KnownTable table = find(written, context);
            if (!book.policies().removeIf(policy -> policy.isNamed(name, isMask, table.key())) && !mayBeAbsent) {
                throw ErrorCode.INVALID_STATEMENT.error(
                        "%s has no %s %s; see SHOW %sS",
                        table.name(), wordsFor(isMask).toLowerCase(Locale.ROOT), name, wordsFor(isMask));
            }
            return "DROP %s %s ON %s".formatted(wordsFor(isMask), name, table.name());
        });
    }

    private Command show(Tokens tokens, boolean isMask) {
        Optional<List<String>> written = tokens.isAtEnd() ? Optional.empty() : Optional.of(tableAt(tokens));
        tokens.expectEnd();
        return context -> {
            Optional<DataName> wanted = written.map(name -> find(name, context).key());
            Result.Builder listing = Result.table(
                    "name STRING, database_name STRING, table_name STRING, column_name STRING, grantee STRING,"
                            + " grantee_type STRING, expression STRING, problem STRING");
            grants.book().policies().stream()
                    .filter(policy -> policy.restriction().isMask() == isMask
                            && wanted.map(policy.on()::equals).orElse(true))
                    .flatMap(policy -> tables.withKey(policy.on()).map(table -> Map.entry(table, policy)).stream())
                    .sorted(Comparator.comparing((Map.Entry<KnownTable, Policy> each) ->
                                    each.getKey().name().toString())
                            .thenComparing(each -> each.getValue().restriction().name())
                            .thenComparing(each -> each.getValue().grantee().toString()))
                    .forEach(each -> addTo(listing, each.getValue(), each.getKey(), context));
            return listing.build();
        };
    }

    private void addTo(Result.Builder listing, Policy policy, KnownTable table, StatementContext context) {
        Restriction restriction = policy.restriction();
        List<KnownTable.Field> columns = table.columns().get();
        listing.row(
                restriction.name(),
                table.name().database(),
                table.name().table(),
                restriction.positionOf(restriction.column(), columns).stream()
                        .mapToObj(position -> columns.get(position).name())
                        .findAny()
                        .orElse(null),
                policy.grantee().name(),
                policy.grantee().kind().name(),
                restriction.sql(),
                problemOf(restriction, table, context));
    }

    private @Nullable String problemOf(Restriction restriction, KnownTable table, StatementContext context) {
        try {
            check(restriction, table, context);
            return null;
        } catch (Exception e) {
            // Spark throws checked exceptions that it does not declare.
            return Failures.classify(e).reason();
        }
    }

    /** @param guarded the keys of the tables that had row filters or masks before a statement, by their names then */
    public void warnOfChanges(Map<DataName, DataName> guarded, StatementContext context) {
        guarded.forEach((name, key) -> {
            Optional<KnownTable> table = tables.withKey(key);
            if (table.filter(same -> same.name().equals(name)).isEmpty()) {
                context.warn("%s had row filters or masks. Another table that takes this name will have none"
                        .formatted(name));
            }
            table.ifPresent(changed -> grants.book().policies().stream()
                    .filter(policy ->
                            policy.on().equals(key) && problemOf(policy.restriction(), changed, context) != null)
                    .forEach(policy ->
                            context.warn("The %s no longer fits %s, so its users are refused the table. See SHOW %sS"
                                    .formatted(
                                            policy.restriction(),
                                            changed.name(),
                                            wordsFor(policy.restriction().isMask())))));
        });
    }

    private Restriction check(Restriction restriction, KnownTable table, StatementContext context) {
        return Restrictions.check(restriction, table, allowList, context.session());
    }

    private KnownTable find(List<String> written, StatementContext context) {
        DataName name = DataName.resolve(written, context.session());
        tables.refuseSummary(name, Privilege.ALTER);
        if (!tables.exists(name)) {
            throw ErrorCode.TABLE_NOT_FOUND.error("There is no table or view %s", name);
        }
        return tables.find(name);
    }

    private static List<String> tableAt(Tokens tokens) {
        tokens.expect("ON");
        if (!tokens.accept("TABLE")) {
            tokens.accept("VIEW");
        }
        return tokens.qualifiedName();
    }

    private static String columnAt(Tokens tokens) {
        tokens.expect("(");
        String column = GrantStatements.nameAt(tokens);
        tokens.expect(")");
        return column;
    }

    private static String wordsFor(boolean isMask) {
        return isMask ? "MASK" : "ROW FILTER";
    }
}

package io.carbide.hive;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.SqlDialect;
import io.carbide.engine.sql.SqlText;
import io.carbide.engine.sql.StatementText;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Identity;
import io.carbide.engine.statement.Setting;
import io.carbide.hive.script.ScriptSession;
import io.carbide.hive.script.Step;
import io.carbide.router.Request;
import io.carbide.router.Warehouse;
import io.carbide.router.result.Presentation;
import io.carbide.router.result.Reply;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** One client's session: Hive's variables and settings here, and the rest in the warehouse's session. */
final class ClientSession implements AutoCloseable {
    /** The keys by which a job names itself, the first that is set counting. */
    private static final List<String> JOB_NAMES = List.of("hive.query.name", "mapreduce.job.name", "mapred.job.name");

    private static final String SET_VARIABLE = "set:hivevar:";
    private static final Set<String> GIVE_ROWS =
            Set.of("SELECT", "SHOW", "DESC", "DESCRIBE", "EXPLAIN", "VALUES", "TABLE", "(", "WITH", "FROM", "CHECK");

    private static final int MAX_LISTING_TOKENS = 200;

    private final Warehouse warehouse;
    private final Presentation presentation;
    private final Executor workers;
    private final Identity sender;
    private final String id;
    private final ScriptSession script = new ScriptSession(Map.of());
    private final List<String> warningsToTell = new ArrayList<>();
    private String clientsName = "hive";

    ClientSession(Warehouse warehouse, Presentation presentation, Executor workers, Identity sender) {
        this.warehouse = warehouse;
        this.presentation = presentation;
        this.workers = workers;
        this.sender = sender;
        this.id = warehouse.openSession(sender);
    }

    /** Takes what the driver found in its URL. Any warning comes with the first statement. */
    void configure(Map<String, String> configuration) {
        new TreeMap<>(configuration).forEach((key, value) -> {
            if (key.startsWith(SET_VARIABLE)) {
                // Not as a SET, which would trim spaces and semicolons from the value.
                script.define(StringUtils.removeStart(key, SET_VARIABLE), value);
            } else if (key.startsWith("set:")
                    && !StringUtils.endsWithAny(key, HiveService.FETCH_SIZE, HiveEndpoint.PROXY_USER)) {
                Step step = script.prepare("SET " + StringUtils.removeStart(key, "set:") + "=" + value);
                warningsToTell.addAll(step.warnings());
                if (step.kind() == Step.Kind.FOR_THE_SERVER) {
                    try (Reply reply = warehouse.execute(requestOf(step.sql()))) {
                        warningsToTell.addAll(reply.warnings());
                    }
                }
            } else if (key.equals("use:database") && !value.equalsIgnoreCase(SessionCatalog.DEFAULT_DATABASE())) {
                rowsOf("USE " + SqlText.identifier(value));
            }
        });
    }

    void name(String application) {
        clientsName = application;
    }

    /** @param overlay settings for this statement alone */
    Operation start(String statement, Map<String, String> overlay, long timeoutSeconds) {
        Step step = script.prepare(statement);
        step.refuseServersVariables();
        List<String> warnings = new ArrayList<>(warningsToTell);
        warningsToTell.clear();
        warnings.addAll(step.warnings());
        if (step.kind() != Step.Kind.FOR_THE_SERVER) {
            return Operation.finished(step.rows().isEmpty() ? Rows.none() : Rows.ofText("set", step.rows()), warnings);
        }
        Map<String, String> settings = new HashMap<>(Maps.filterKeys(overlay, ScriptSession::isServersKey));
        if (timeoutSeconds > 0) {
            settings.put(Setting.TIMEOUT_SECONDS.key(), String.valueOf(Math.min(timeoutSeconds, 999_999_999)));
        }
        // Hive's grammar takes no closing semicolon.
        String sql = StringUtils.stripEnd(step.sql(), "; \t\r\n");
        Request request = requestOf(sql)
                .withSettings(settings)
                .withOriginal(new StatementText(sql, SqlDialect.HIVE, script.hiveSettings()));
        Tokens tokens = new Tokens(sql);
        Optional<Listing> listing = listingOf(request, tokens);
        List<String> words = wordsOf(tokens);
        boolean isSet = words.indexOf("SET") == 0;
        boolean assigns = isSet && sql.contains("=");
        boolean hasRows = isSet ? !assigns : GIVE_ROWS.contains(words.get(0)) && !writes(words);
        return Operation.start(
                warehouse.newQuery(
                        listing.map(Listing::sql).map(request::withSql).orElse(request), presentation),
                listing,
                new Operation.Expected(hasRows, assigns, timeoutSeconds > 0),
                warnings,
                workers);
    }

    private Optional<Listing> listingOf(Request request, Tokens tokens) {
        boolean lists = tokens.isAt("SHOW") || tokens.isAt("DESC") || tokens.isAt("DESCRIBE");
        // No listing of Hive's is longer, but a query that is described can be of any length and depth.
        if (!lists || tokens.all().size() > MAX_LISTING_TOKENS) {
            return Optional.empty();
        }
        String key = Setting.HIVE_LISTINGS.key();
        String ofServer = warehouse.engine().spark().conf().get(key, "hive");
        return warehouse
                .sessionOf(request)
                .filter(state -> state.settings().getOrDefault(key, ofServer).equalsIgnoreCase("hive"))
                .flatMap(state -> new HiveListings(this).of(request.sql(), tokens));
    }

    private static boolean writes(List<String> words) {
        return !words.get(0).equals("EXPLAIN") && words.contains("INSERT");
    }

    private static List<String> wordsOf(Tokens tokens) {
        return tokens.all().stream()
                .map(token -> token.getText().toUpperCase(Locale.ROOT))
                .toList();
    }

    /** Runs a statement of the endpoint's own, with the client's rights. */
    List<List<@Nullable Object>> rowsOf(String sql) {
        try (Reply reply = warehouse.execute(requestOf(sql))) {
            return Lists.newArrayList(reply.rows());
        }
    }

    /** The columns of a table or view, whoever may see them. */
    Stream<StructField> declaredColumns(TableName name) {
        return warehouse.store().tables().stream()
                .filter(table -> table.name().equals(name))
                .findAny()
                .map(table -> table.definition().columns().stream().map(Column::toField))
                .orElseGet(() -> Stream.of(warehouse
                        .engine()
                        .metastore()
                        .getTable(name.database(), name.table())
                        .schema()
                        .fields()));
    }

    /** The comment on a table or view, whoever may see it. */
    Optional<String> commentOn(TableName name) {
        return warehouse
                .store()
                .peek(name)
                .map(table ->
                        Optional.ofNullable(table.definition().properties().get(TableDefinition.COMMENT)))
                .orElseGet(() -> Scala.list(warehouse
                                .engine()
                                .metastore()
                                .getTablesByName(name.database(), Scala.seqOf(name.table())))
                        .stream()
                        .flatMap(table -> Scala.optional(table.comment()).stream())
                        .findAny());
    }

    /** A type that DESCRIBE has named, as this client gets its values. Hive's one TIMESTAMP holds nanoseconds. */
    String typeOf(String described) {
        return presentation
                .typeName(described)
                .replace(MicroTimestamp.TYPE.typeName(), "timestamp")
                .replaceAll("\\btimestamp_ntz\\b(?!:)", "timestamp");
    }

    CatalogFacts catalog() {
        return new CatalogFacts(warehouse, requestOf(""));
    }

    private Request requestOf(String sql) {
        String application = JOB_NAMES.stream()
                .flatMap(key -> script.valueOf(key).stream())
                .findFirst()
                .orElse(clientsName);
        return Request.of(sql).withIdentity(sender).withSession(id).withApplication(application);
    }

    @Override
    public void close() {
        warehouse.closeSession(id);
    }
}

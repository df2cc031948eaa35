package io.carbide.presto;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.engine.catalyst.TimePrecision;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.SqlDialect;
import io.carbide.engine.statement.Identity;
import io.carbide.governance.access.Impersonation;
import io.carbide.presto.dialect.Argument;
import io.carbide.presto.dialect.ClientStatement;
import io.carbide.presto.dialect.CutLiterals;
import io.carbide.presto.dialect.Environment;
import io.carbide.presto.dialect.MetadataTable;
import io.carbide.presto.dialect.Translation;
import io.carbide.presto.dialect.Translation.Bound;
import io.carbide.presto.dialect.Translation.Effect;
import io.carbide.presto.dialect.Translator;
import io.carbide.presto.dialect.WantedNames;
import io.carbide.presto.function.Flavor;
import io.carbide.presto.function.ParameterTypes;
import io.carbide.router.Request;
import io.carbide.router.Warehouse;
import io.carbide.router.result.ResultColumn;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Turns a client's statement into {@link Work} for the pipeline. */
final class Planner {
    private static final String ZONE = "spark.sql.session.timeZone";

    private final Warehouse warehouse;
    private final ClientQueries queries;
    private final Translator translator = new Translator();

    Planner(Warehouse warehouse, ClientQueries queries) {
        this.warehouse = warehouse;
        this.queries = queries;
    }

    /** SET and RESET SESSION AUTHORIZATION are the original user's, so that a revocation does not trap a session. */
    Identity senderOf(String sql, Client client) {
        Identity original = actFor(client.signedIn(), client.originalUser(), client);
        return Translator.isSessionAuthorization(sql) ? original : actFor(original, client.user(), client);
    }

    private Identity actFor(Identity sender, String user, Client client) {
        return warehouse.governance().impersonation().actFor(sender, user, client.application());
    }

    Work plan(String sql, Client client, Identity sender) {
        client.header("Catalog").filter(name -> !name.equals("system")).ifPresent(Translator::checkCatalog);
        return new Planning(client, sender, sql).plan();
    }

    /** One client's statement, and the prepared statement that it may name. */
    private final class Planning {
        private final Client client;
        private final Identity sender;
        private final String sent;
        private final Flavor flavor;
        private final SessionProperties properties;
        private final Environment environment;
        private final Catalog catalog;

        Planning(Client client, Identity sender, String sent) {
            this.client = client;
            this.sender = sender;
            this.sent = sent;
            this.flavor = client.flavor();
            this.catalog = new Catalog(warehouse, sender);
            this.properties = client.properties();
            this.environment = new Environment(flavor, properties.usesSparkDialect(), sender.user(), client.schema());
        }

        Work plan() {
            ClientStatement statement = translator.read(sent, environment);
            if (statement instanceof ClientStatement.Execute execute) {
                return plan(readInner(client.prepared(execute.name())), execute.arguments(), Planner::withoutPosition);
            }
            if (statement instanceof ClientStatement.ExecuteImmediate execute) {
                return plan(readInner(execute.sql()), execute.arguments(), Planner::withoutPosition);
            }
            return plan(statement, List.of(), UnaryOperator.identity());
        }

        private Work plan(ClientStatement statement, List<Argument> arguments, UnaryOperator<CarbideException> report) {
            if (statement instanceof Translation translation) {
                return run(translation, arguments, report);
            }
            if (!arguments.isEmpty()) {
                throw ErrorCode.INVALID_REQUEST.error("This statement takes no parameters");
            }
            Result listing = listing(statement);
            return listing == null
                    ? changeSession(statement)
                    : Work.reading(warehouse.newQuery(request(sent, properties), new Command.Answered(listing)));
        }

        private ClientStatement readInner(String sql) {
            ClientStatement statement;
            try {
                statement = translator.read(sql, environment);
            } catch (CarbideException e) {
                throw withoutPosition(e);
            }
            if (statement instanceof ClientStatement.Execute
                    || statement instanceof ClientStatement.ExecuteImmediate
                    || statement instanceof ClientStatement.Prepare
                    || statement instanceof ClientStatement.DescribeOutput) {
                throw ErrorCode.NOT_SUPPORTED.error("A statement about prepared statements cannot itself be prepared");
            }
            if (statement instanceof ClientStatement.Authorization) {
                throw ErrorCode.NOT_SUPPORTED.error("SESSION AUTHORIZATION cannot be prepared");
            }
            return statement;
        }

        private Work run(Translation translation, List<Argument> arguments, UnaryOperator<CarbideException> report) {
            Effect effect = translation.effect();
            if (effect.writes() && client.isInTransaction()) {
                throw ErrorCode.NOT_SUPPORTED.error(
                        "%s cannot run in a transaction, since it could not be rolled back. Turn autocommit on",
                        effect.verb());
            }
            Bound bound = translation.bind(
                    arguments, table -> catalog.json(table, flavor, WantedNames.by(translation.source(), arguments)));
            Request request = requestFor(translation, bound);
            List<String> warnings = new ArrayList<>(properties.warnings());
            // The parameters of a prepared statement are in the text that was sent.
            CutLiterals.warningFor(sent)
                    .or(() -> CutLiterals.warningFor(translation.source()))
                    .ifPresent(warnings::add);
            return new Work(
                    warehouse.newQuery(effect.verb().equals("CREATE SCHEMA") ? request : inSchema(request)),
                    null,
                    effect,
                    Map.of(),
                    failure -> report.apply(translation.relocate(failure, bound)),
                    properties.timeLimit(),
                    warnings);
        }

        /** The rows of a statement that only describes something, or null for any other. */
        private @Nullable Result listing(ClientStatement statement) {
            if (statement instanceof ClientStatement.Show show) {
                return new Listings(catalog, flavor, client.schema()).show(show, properties, this::columnsOf);
            }
            if (statement instanceof ClientStatement.DescribeInput describe) {
                return Descriptions.input(
                        readInner(client.prepared(describe.name())) instanceof Translation translation
                                ? parameterTypes(translation)
                                : List.of(),
                        flavor);
            }
            if (!(statement instanceof ClientStatement.DescribeOutput describe)) {
                return null;
            }
            ClientStatement described = readInner(client.prepared(describe.name()));
            if (!(described instanceof Translation translation)) {
                Result rows = listing(described);
                return Descriptions.output(rows == null ? List.of() : ResultColumn.of(rows.schema()), flavor);
            }
            if (Set.of("INSERT", "UPDATE", "DELETE", "COPY")
                    .contains(translation.effect().verb())) {
                return Descriptions.output(ResultColumn.of(Result.written(0).schema()), flavor);
            }
            return analyze(
                            translation,
                            position -> new Argument.Value(null),
                            query -> Descriptions.output(query, flavor))
                    .orElseGet(() -> Descriptions.output(List.of(), flavor));
        }

        private List<DataType> parameterTypes(Translation translation) {
            Map<Integer, DataType> wanted =
                    translation.isTranslated() && !translation.effect().writes()
                            ? analyze(
                                            translation,
                                            position -> new Argument.Computed(ParameterTypes.marker(position, flavor)),
                                            ParameterTypes::in)
                                    .orElse(Map.of())
                            : Map.of();
            return IntStream.range(0, translation.parameterCount())
                    .mapToObj(i ->
                            translation.isRowCount(i) ? DataTypes.LongType : wanted.getOrDefault(i, DataTypes.NullType))
                    .toList();
        }

        private <T> Optional<T> analyze(
                Translation translation, IntFunction<Argument> standIn, Function<LogicalPlan, T> reading) {
            Bound bound = translation.bind(
                    IntStream.range(0, translation.parameterCount())
                            .mapToObj(i -> translation.isRowCount(i) ? new Argument.Value(0) : standIn.apply(i))
                            .toList(),
                    table -> "[]");
            try {
                return warehouse.describe(inSchema(requestFor(translation, bound)), reading);
            } catch (CarbideException e) {
                throw withoutPosition(translation.relocate(e, bound));
            }
        }

        private List<ResultColumn> columnsOf(String table) {
            return warehouse
                    .describe(
                            request("SELECT * FROM " + table, properties),
                            query -> ResultColumn.of(TimePrecision.schemaOf(query)))
                    .orElseThrow();
        }

        private Work changeSession(ClientStatement statement) {
            if (statement instanceof ClientStatement.Prepare prepare) {
                readInner(prepare.sql());
                String entry = encode(prepare.name()) + "=" + encode(prepare.sql());
                if (entry.length() > PrestoFrontend.MAX_HEADER_BYTES / 2) {
                    throw ErrorCode.INVALID_REQUEST.error("This statement is too long to be prepared");
                }
                return setting("PREPARE", "Added-Prepare", entry);
            }
            if (statement instanceof ClientStatement.Deallocate deallocate) {
                return setting("DEALLOCATE", "Deallocated-Prepare", encode(deallocate.name()));
            }
            if (statement instanceof ClientStatement.Use use) {
                catalog.checkSchema(use.schema());
                return Work.changingSession(
                        "USE",
                        null,
                        Map.of(
                                flavor.header("Set-Catalog"),
                                MetadataTable.CATALOG,
                                flavor.header("Set-Schema"),
                                use.schema()),
                        List.of());
            }
            if (statement instanceof ClientStatement.SetSession set) {
                SessionProperties changed = new SessionProperties(Map.of(set.name(), set.value()));
                changed.usesSparkDialect();
                changed.timeLimit();
                return Work.changingSession(
                        "SET SESSION",
                        warehouse.newQuery(request(sent, changed), new Command.Answered(Result.none())),
                        Map.of(flavor.header("Set-Session"), encode(set.name()) + "=" + encode(set.value())),
                        changed.warnings());
            }
            if (statement instanceof ClientStatement.ResetSession reset) {
                return setting("RESET SESSION", "Clear-Session", encode(reset.name()));
            }
            if (statement instanceof ClientStatement.Authorization authorization) {
                return authorize(authorization);
            }
            if (statement instanceof ClientStatement.KillQuery kill) {
                queries.cancel(queries.get(kill.id(), sender));
                return Work.changingSession("CALL", null, Map.of(), List.of());
            }
            return statement instanceof ClientStatement.EndTransaction end
                    ? setting(end.verb(), "Clear-Transaction-Id", "true")
                    : setting(
                            "START TRANSACTION",
                            "Started-Transaction-Id",
                            UUID.randomUUID().toString());
        }

        private Work authorize(ClientStatement.Authorization change) {
            if (!client.supportsSessionAuthorization()) {
                throw Impersonation.notByStatement();
            }
            return change.user()
                    .map(user -> setting(
                            "SET SESSION AUTHORIZATION",
                            "Set-Authorization-User",
                            actFor(sender, user, client).user()))
                    .orElseGet(() -> setting("RESET SESSION AUTHORIZATION", "Reset-Authorization-User", "true"));
        }

        private Work setting(String verb, String header, String value) {
            return Work.changingSession(verb, null, Map.of(flavor.header(header), value), List.of());
        }

        private Request requestFor(Translation translation, Bound bound) {
            Request request = request(bound.sql(), properties).withParameters(bound.parameters());
            return translation.isTranslated()
                    ? request.withOriginal(
                            translation.source(), flavor == Flavor.TRINO ? SqlDialect.TRINO : SqlDialect.PRESTO)
                    : request;
        }

        private Request request(String sql, SessionProperties session) {
            Map<String, String> settings = new HashMap<>(session.settings());
            client.header("Time-Zone").ifPresent(zone -> settings.putIfAbsent(ZONE, zone));
            return Request.of(sql).withSettings(settings).withIdentity(sender).withApplication(client.application());
        }

        private Request inSchema(Request request) {
            boolean stored = !client.schema().equals(Catalog.INFORMATION_SCHEMA)
                    && client.header("Catalog").filter("system"::equals).isEmpty();
            return stored ? request.withDatabase(client.schema()) : request;
        }
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    /** A client slices the text that it sent at the position, so a place in other text stays only in the message. */
    private static CarbideException withoutPosition(CarbideException failure) {
        return new CarbideException(failure.code(), String.valueOf(failure.getMessage()), null, failure);
    }
}

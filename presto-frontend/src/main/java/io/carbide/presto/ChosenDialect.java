package io.carbide.presto;

import io.carbide.engine.failure.Failures;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.SqlDialect;
import io.carbide.engine.sql.SqlText;
import io.carbide.governance.access.Impersonation;
import io.carbide.presto.dialect.Argument;
import io.carbide.presto.dialect.ClientStatement;
import io.carbide.presto.dialect.Environment;
import io.carbide.presto.dialect.Translation;
import io.carbide.presto.dialect.Translator;
import io.carbide.presto.dialect.WantedNames;
import io.carbide.presto.function.Flavor;
import io.carbide.router.Query;
import io.carbide.router.Request;
import io.carbide.router.Warehouse;
import io.carbide.router.result.ResultColumn;
import io.carbide.router.session.SessionState;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import java.util.Map;

/**
 * Reads a request in the dialect that its setting {@code carbide.dialect} names. This is for clients whose session is
 * kept by the warehouse, as the HTTP API's is; {@link Planner} serves those that send theirs in headers.
 */
public final class ChosenDialect {
    private final Warehouse warehouse;
    private final Translator translator = new Translator();

    public ChosenDialect(Warehouse warehouse) {
        this.warehouse = warehouse;
    }

    /** Text that cannot be translated fails when the query runs, and so is in history like any other mistake. */
    public Query newQuery(Request request) {
        SessionState session = warehouse.sessionOf(request).orElse(null);
        if (session == null || session.dialect() == SqlDialect.SPARK || Translator.isSparkSetting(request.sql())) {
            return warehouse.newQuery(request, new OwnTypesAsText());
        }
        Flavor flavor = session.dialect() == SqlDialect.TRINO ? Flavor.TRINO : Flavor.PRESTO;
        Request written = request.withOriginal(request.sql(), session.dialect());
        try {
            warehouse.governance().limits().checkLength(request.sql());
            return translate(written, new Environment(flavor, false, request.user(), session.database()));
        } catch (RuntimeException e) {
            return failing(written, Failures.classify(e));
        }
    }

    private Query translate(Request request, Environment environment) {
        ClientStatement statement = translator.read(request.sql(), environment);
        Catalog catalog = new Catalog(warehouse, request.identity());
        if (statement instanceof Translation translation) {
            List<Argument> arguments = request.parameters().stream()
                    .<Argument>map(Argument.Value::new)
                    .toList();
            Translation.Bound bound = translation.bind(
                    arguments,
                    table -> catalog.json(table, environment.flavor(), WantedNames.by(request.sql(), arguments)));
            return warehouse.newQuery(
                    request.withSql(bound.sql()).withParameters(bound.parameters()),
                    new TranslatedOutcome(translation, bound));
        }
        if (!request.parameters().isEmpty()) {
            throw ErrorCode.INVALID_REQUEST.error("This statement takes no parameters");
        }
        if (statement instanceof ClientStatement.Show show && show.subject() != ClientStatement.Subject.SESSION) {
            Result listing = new Listings(catalog, environment.flavor(), environment.schema())
                    .show(show, new SessionProperties(Map.of()), table -> columnsOf(table, request));
            return warehouse.newQuery(request, new Command.Answered(listing));
        }
        String sql = aboutTheSession(statement);
        // History keeps this text, since it is in this form that a secret is recognized.
        return warehouse.newQuery(request.withSql(sql).withOriginal(sql, SqlDialect.SPARK));
    }

    private static String aboutTheSession(ClientStatement statement) {
        if (statement instanceof ClientStatement.Use use) {
            return "USE " + SqlText.identifier(use.schema());
        }
        if (statement instanceof ClientStatement.SetSession set) {
            return "SET " + SqlText.identifier(set.name()) + "=" + SqlText.identifier(set.value());
        }
        if (statement instanceof ClientStatement.ResetSession reset) {
            return "RESET " + SqlText.identifier(reset.name());
        }
        if (statement instanceof ClientStatement.Authorization) {
            throw Impersonation.notByStatement();
        }
        if (statement instanceof ClientStatement.Show) {
            throw ErrorCode.NOT_SUPPORTED.error("SHOW SESSION is for Presto and Trino clients. SET lists the settings");
        }
        throw ErrorCode.NOT_SUPPORTED.error("Prepared statements, transactions and kill_query are for Presto and Trino"
                + " clients. Here a statement's values go in \"params\", and CANCEL QUERY stops one");
    }

    private List<ResultColumn> columnsOf(String table, Request request) {
        return warehouse
                .describe(request.withSql("SELECT * FROM " + table), query -> ResultColumn.of(query.schema()))
                .orElseThrow();
    }

    private Query failing(Request request, CarbideException failure) {
        // The guard is asked before a statement waits for its turn.
        return warehouse.newQuery(
                request,
                new Command.Declared(
                        guard -> {
                            throw failure;
                        },
                        context -> Result.none()));
    }
}

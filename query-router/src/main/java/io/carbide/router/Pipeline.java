package io.carbide.router;

import io.carbide.engine.assign.TimeLiterals;
import io.carbide.engine.failure.Failures;
import io.carbide.engine.spi.CloseableRows;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementHandler;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.sql.Excerpt;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.SqlDialect;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.PartitionSemantics;
import io.carbide.engine.statement.Setting;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.StatementControl;
import io.carbide.engine.statement.TableResolver;
import io.carbide.governance.Governance;
import io.carbide.governance.access.Access;
import io.carbide.governance.allow.StatementKinds;
import io.carbide.governance.guard.StatementGuard;
import io.carbide.router.admission.AdmissionPermit;
import io.carbide.router.command.AlterConditions;
import io.carbide.router.command.CopyCommands;
import io.carbide.router.command.Explain;
import io.carbide.router.command.ExplainAnalyze;
import io.carbide.router.command.ExplainForTools;
import io.carbide.router.command.SettingStatements;
import io.carbide.router.command.SparkCommand;
import io.carbide.router.command.SparkQuery;
import io.carbide.router.copy.OpenCopies;
import io.carbide.router.fallback.HiveOnlyFunctions;
import io.carbide.router.lane.Lanes;
import io.carbide.router.result.Answer;
import io.carbide.router.result.JavaValues;
import io.carbide.router.session.MissingDatabase;
import io.carbide.router.session.OpenStatement;
import io.carbide.router.session.SessionLease;
import io.carbide.router.session.SessionState;
import io.carbide.router.session.Sessions;
import io.carbide.state.Health;
import io.carbide.state.database.Subject;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.ResolveOwnTables;
import io.carbide.store.TableStore;
import io.carbide.store.Targets;
import io.carbide.store.table.TableName;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.apache.spark.sql.internal.SQLConf;

/** The way of a statement: a lane if one will take it, then Carbide's own statements, then Spark's. */
final class Pipeline {

    /** Statements that begin so ask next to nothing of Spark. */
    private static final List<String> NEVER_QUEUED =
            List.of("SET", "RESET", "USE", "SHOW", "DESC", "DESCRIBE", "CLEAR", "CANCEL", "BACKUP");

    /** Statements that begin so may change what a name means. */
    private static final List<String> CHANGING_NAMES =
            List.of("CREATE", "ALTER", "DROP", "REPLACE", "RESTORE", "UNDROP", "COMMENT");

    private static final List<String> EXPLAIN_MODES = List.of("ANALYZE", "EXTENDED", "FORMATTED", "COST", "CODEGEN");

    /** In Presto's dialect a name never means an alias of the same list. Spark would prefer one to an outer column. */
    private static final Map<String, String> FOR_TRANSLATIONS =
            Map.of(SQLConf.LATERAL_COLUMN_ALIAS_IMPLICIT_ENABLED().key(), "false");

    private final TableStore store;
    private final Governance governance;
    private final Sessions sessions;
    private final List<StatementParser> parsers;
    private final List<StatementHandler> handlers;
    private final TableResolver tables;
    private final ReportLane reports;
    private final HiveRoute hive;
    private final ReadOnlyGate readOnly;
    private final CopyCommands copies;
    private final Lanes lanes = new Lanes();
    private final AtomicLong definitionChanges = new AtomicLong();

    Pipeline(
            TableStore store,
            Governance governance,
            Sessions sessions,
            Extensions extensions,
            ReportLane reports,
            HiveRoute hive,
            OpenCopies openCopies) {
        this.reports = reports;
        this.hive = hive;
        this.store = store;
        this.governance = governance;
        this.sessions = sessions;
        this.parsers = extensions.parsers();
        this.handlers = Stream.concat(
                        extensions.handlers().stream(), Stream.of(new ShowSystemTables(extensions.systemTables())))
                .toList();
        this.tables = new ResolveOwnTables(store, extensions.systemTables());
        this.readOnly = new ReadOnlyGate(store.state(), sessions);
        this.copies = new CopyCommands(openCopies, readOnly::requireLease);
        store.state().follow(Subject.CATALOG, moment -> forgetNames());
        // The one before may have died between a change to a view and its announcement.
        store.state().follow(Subject.WRITER, moment -> forgetNames());
    }

    /** For work that is outside admission and cannot be stopped. */
    <T> T inSession(Request request, Function<OpenStatement, T> work) {
        return inSession(request, StatementControl.unmanaged(), work);
    }

    /** Gives the work a Spark session of its own and one version of each table. */
    <T> T inSession(Request request, StatementControl control, Function<OpenStatement, T> work) {
        readOnly.catchUp(request, control);
        Access access = governance.accessOf(request.identity());
        String dialect = request.settings().get(Setting.DIALECT.key());
        if (dialect != null) {
            checkDialect(request, dialect);
        }
        request.database().ifPresent(access::requireDatabase);
        List<String> warnings = new ArrayList<>();
        SessionLease lease = leaseFor(request, warnings::add);
        StatementGuard guard = governance.newGuard(access, lease.spark(), control);
        try (StatementContext context =
                new StatementContext(lease.spark(), control, guard, tables, partitionSemanticsOf(request, lease))) {
            OpenStatement statement = new OpenStatement(context, guard, lease, store.pins(context));
            context.onClose(lease::close);
            context.onClose(guard::close);
            warnings.forEach(context::warn);
            try {
                return context.perform(() -> work.apply(statement));
            } catch (Exception e) {
                readOnly.requireLease();
                // Spark throws checked exceptions that it does not declare.
                throw guard.hideIn(Failures.classify(e));
            }
        }
    }

    /** A session has a mode even if nobody has set one, for the sake of Spark's own tables. */
    private static PartitionSemantics partitionSemanticsOf(Request request, SessionLease lease) {
        String mode = SQLConf.PARTITION_OVERWRITE_MODE().key();
        return request.original().dialect() == SqlDialect.HIVE
                        || lease.state().settings().containsKey(mode)
                        || lease.spark().sparkContext().conf().contains(mode)
                ? PartitionSemantics.AS_ON_PARQUET
                : PartitionSemantics.AS_DECLARED;
    }

    /** Hive's protocol has no translator, and would go on reading Spark's dialect in silence. */
    private static void checkDialect(Request request, String chosen) {
        if (request.original().dialect() == SqlDialect.HIVE && !chosen.equalsIgnoreCase(SqlDialect.SPARK.name())) {
            throw ErrorCode.INVALID_SETTING.error(
                    "Hive clients cannot choose a dialect. Use the HTTP API, 'carbide sql' or a Presto client");
        }
    }

    private SessionLease leaseFor(Request request, Consumer<String> warn) {
        try {
            return lease(request, warn);
        } catch (Exception e) {
            // USE is the way out of a database that has been dropped under a session.
            if (Failures.classify(e).code() != ErrorCode.DATABASE_NOT_FOUND
                    || !tokensOf(request).isAt("USE")) {
                throw e;
            }
            request.sessionId().ifPresent(sessions::leaveDatabase);
            return lease(request, warn);
        }
    }

    private SessionLease lease(Request request, Consumer<String> warn) {
        SessionState state = sessions.stateFor(
                request.sessionId(), request.identity(), request.database(), request.settings(), warn);
        return request.isTranslated()
                ? sessions.lease(request.sessionId(), state, FOR_TRANSLATIONS, MissingDatabase.ALLOWED)
                : sessions.lease(request.sessionId(), state, Map.of(), MissingDatabase.REFUSED);
    }

    /** Grows with each statement that may have changed what a name means. */
    long definitionChanges() {
        return definitionChanges.get();
    }

    Health health() {
        return store.health();
    }

    Governance governance() {
        return governance;
    }

    /** Empty if the statement has to wait for its table or a slot on Spark. Nothing of it has been done then. */
    Optional<Answer> tryAnswer(Submission submission, OpenStatement statement) {
        Optional<Answer> answer = hive.tryAnswer(submission, statement, () -> tryAnswerHere(submission, statement));
        try {
            // A COPY has asked before it showed its files, and cannot fail now.
            if (!statement.context().control().hasCommitted()) {
                readOnly.requireLease();
            }
        } catch (CarbideException lapsed) {
            if (answer.isPresent() && answer.get().result().rows() instanceof CloseableRows rows) {
                rows.close();
            }
            throw lapsed;
        }
        return answer;
    }

    private Optional<Answer> tryAnswerHere(Submission submission, OpenStatement statement) {
        StatementContext context = statement.context();
        AdmissionPermit permit = submission.permit();
        if (submission.command().isPresent()) {
            permit.limitTime(statement.conf());
            submission.command().get().authorize(context);
            readOnly.checkSubmitted(submission.command().get());
            return tryRun(submission.command().get(), submission, context);
        }
        Tokens tokens = tokensOf(submission.request());
        if (submission.request().original().dialect() == SqlDialect.HIVE) {
            HiveOnlyFunctions.check(submission.request().sql());
        }
        List<Literal> parameters = parametersOf(submission.request(), context);
        permit.limitLookup(statement.conf());
        Optional<Answer> found = permit.isAdmitted()
                ? Optional.empty()
                : context.cancellation().compute(() -> tryLanes(tokens, parameters, submission, statement));
        if (found.isPresent()) {
            statement.guard().notes().answer();
            submission.engines().add(found.get().route());
            return found;
        }
        permit.limitTime(statement.conf());
        if (NEVER_QUEUED.stream().anyMatch(tokens::isAt)) {
            permit.admitWithoutSlot();
        }
        boolean changesNames = CHANGING_NAMES.stream().anyMatch(tokens::isAt);
        try {
            dialectSetBy(tokens).ifPresent(dialect -> checkDialect(submission.request(), dialect));
            AlterConditions conditions = AlterConditions.takeFrom(tokens);
            Command command = conditions.around(
                    commandOf(tokens, parameters, statement), commandsOf(tokens, statement), store, statement);
            return command instanceof SparkQuery query
                    ? reports.tryAnswer(query.parsed(), parameters, submission, statement)
                    : tryRun(command, submission, context);
        } finally {
            if (changesNames) {
                forgetNames();
                if (!submission.engines().isEmpty()) {
                    announceNames(context);
                    governance.warnOfChanges(statement.guard(), context);
                }
            }
        }
    }

    private void forgetNames() {
        lanes.forgetPlans();
        definitionChanges.incrementAndGet();
    }

    private void announceNames(StatementContext context) {
        try {
            store.state().readOnlyServers().announce(Subject.CATALOG, "");
        } catch (CarbideException e) {
            context.warn(e.getMessage() + ". They may use earlier views until it is back");
        }
    }

    private Optional<Answer> tryLanes(
            Tokens tokens, List<Literal> parameters, Submission submission, OpenStatement statement) {
        return lanes.bind(tokens.all(), parameters, statement)
                .flatMap(shape -> shape.lookUp().or(() -> {
                    if (!shape.mayBeReport()) {
                        return Optional.empty();
                    }
                    submission.permit().limitTime(statement.conf());
                    return reports.tryDirect(shape, parameters, submission);
                }));
    }

    private static Optional<String> dialectSetBy(Tokens tokens) {
        if (!tokens.isAt("SET")) {
            return Optional.empty();
        }
        String text = tokens.all().stream().map(Token::getText).collect(Collectors.joining());
        String dialect = StringUtils.substringAfter(text.replaceAll("[`'\"]", ""), Setting.DIALECT.key() + "=");
        return dialect.isEmpty() ? Optional.empty() : Optional.of(dialect);
    }

    /** Empty unless the statement is a query. */
    Optional<LogicalPlan> analyze(Request request, StatementContext context) {
        Tokens tokens = tokensOf(request);
        AlterConditions.takeFrom(tokens);
        if (parseOwn(tokens).isPresent() || tokens.isAt("EXPLAIN") || tokens.isAt("COPY")) {
            return Optional.empty();
        }
        LogicalPlan parsed = SparkGrammar.parse(tokens, parametersOf(request, context));
        return SparkQuery.isQuery(parsed) ? Optional.of(context.analyze(parsed)) : Optional.empty();
    }

    DryRun stepsOf(Request request, OpenStatement statement) {
        statement.guard().requireAdministrator();
        Tokens tokens = tokensOf(request);
        AlterConditions conditions = AlterConditions.takeFrom(tokens);
        Function<LogicalPlan, Command> commands = commandsOf(tokens, statement);
        UnaryOperator<Command> tested = command -> conditions.around(command, commands, store, statement);
        Optional<Command> own = conditions.findNothing(store, statement.context())
                ? Optional.of(new Command.Answered(Result.none()))
                : parseOwn(tokens).map(tested);
        return new DryRun(statement, tokens, own, commands.andThen(tested));
    }

    private Function<LogicalPlan, Command> commandsOf(Tokens tokens, OpenStatement statement) {
        return parsed -> commandOf(parsed, tokens, List.of(), statement);
    }

    private Tokens tokensOf(Request request) {
        governance.limits().checkLength(request.sql());
        Tokens tokens = new Tokens(request.sql());
        // A translation nests a call for each operator. Its frontend limits what the client wrote.
        if (!request.isTranslated()) {
            governance.limits().checkNesting(tokens);
        }
        if (tokens.isAtEnd()) {
            throw tokens.unexpected("a statement");
        }
        return tokens;
    }

    private static List<Literal> parametersOf(Request request, StatementContext context) {
        if (request.parameters().isEmpty()) {
            return List.of();
        }
        ZoneId zone = context.zone();
        return request.parameters().stream()
                .map(value -> JavaValues.toLiteral(value, zone))
                .toList();
    }

    /** A command may write, so it is run once and never on another engine. */
    private static Optional<Answer> tryRun(Command command, Submission submission, StatementContext context) {
        boolean isFirstWriter = command.changedTable(context)
                .map(table ->
                        submission.permit().tryLockTable(TableName.of(table, context), command.sharesTable(context)))
                .orElse(true);
        if (!isFirstWriter || !submission.permit().tryAdmit()) {
            return Optional.empty();
        }
        submission.engines().add(Answer.SPARK);
        return Optional.of(submission.permit().onSpark(context, () -> {
            Result result = command.run(context);
            String route = context.isDirect() ? Answer.DIRECT : Answer.SPARK;
            submission.engines().set(submission.engines().size() - 1, route);
            return Answer.of(route, result, context.executions());
        }));
    }

    private Optional<Command> parseOwn(Tokens tokens) {
        for (StatementParser parser : parsers) {
            Optional<Command> command = parser.parse(tokens);
            tokens.rewind();
            if (command.isPresent()) {
                return command;
            }
        }
        return Optional.empty();
    }

    private Command commandOf(Tokens tokens, List<Literal> parameters, OpenStatement statement) {
        StatementContext context = statement.context();
        StatementGuard guard = statement.guard();
        Optional<Command> own = parseOwn(tokens);
        if (own.isPresent()) {
            if (!parameters.isEmpty()) {
                throw ErrorCode.INVALID_REQUEST.error("This statement takes no parameters");
            }
            readOnly.checkOwn(tokens);
            own.get().authorize(context);
            return own.get();
        }
        if (CopyCommands.isAt(tokens)) {
            return copies.parse(tokens, parameters, guard);
        }
        if (tokens.isAt("EXPLAIN")) {
            guard.showPlans();
        }
        Optional<Command> forTools = ExplainForTools.parse(tokens, parameters);
        if (forTools.isPresent()) {
            return forTools.get();
        }
        if (tokens.accept("EXPLAIN", "ANALYZE")) {
            return new ExplainAnalyze(parseSparks(tokens, parameters));
        }
        return commandOf(parseSparks(tokens, parameters), tokens, parameters, statement);
    }

    private LogicalPlan parseSparks(Tokens tokens, List<Literal> parameters) {
        try {
            return SparkGrammar.parse(tokens, parameters);
        } catch (Exception e) {
            // Spark throws checked exceptions that it does not declare.
            refuseToExplainOwn(tokens);
            throw e;
        }
    }

    /** Spark's grammar would blame a word that is right. */
    private void refuseToExplainOwn(Tokens tokens) {
        tokens.rewind();
        if (!tokens.accept("EXPLAIN")) {
            return;
        }
        EXPLAIN_MODES.forEach(tokens::accept);
        if (tokens.isAtEnd()) {
            return;
        }
        Excerpt explained = tokens.remainingText();
        if (explained.read(text -> parseOwn(new Tokens(text))).isPresent()) {
            throw new CarbideException(
                    ErrorCode.SYNTAX_ERROR, "This statement has no plan for EXPLAIN to show", explained.start(), null);
        }
    }

    private Command commandOf(LogicalPlan parsed, Tokens tokens, List<Literal> parameters, OpenStatement statement) {
        StatementContext context = statement.context();
        StatementGuard guard = statement.guard();
        if (SparkQuery.isQuery(parsed)) {
            guard.notes().answer();
            return new SparkQuery(parsed);
        }
        if (parsed instanceof ExplainCommand explain) {
            return new Explain(explain, handlers, () -> context.cancellation()
                    .compute(() -> lanes.tryExplained(tokens.all(), parameters, statement)));
        }
        readOnly.checkSparks(parsed, context);
        guard.authorize(parsed);
        TimeLiterals.warnOfLosses(tokens, context);
        Command command = handlerOf(parsed, tokens, statement);
        LogicalPlan body = StatementKinds.withoutCommonTables(parsed);
        if (!StatementKinds.isKnown(body)) {
            command.authorize(context);
        }
        Command hiding = running -> guard.hideIn(command.run(running), parsed);
        Optional<List<String>> table = Targets.nameIn(body);
        return table.isPresent() && StatementKinds.changesTable(body)
                ? new Command.Queued(table.get(), command.sharesTable(context), hiding)
                : hiding;
    }

    private Command handlerOf(LogicalPlan parsed, Tokens tokens, OpenStatement statement) {
        for (StatementHandler handler : handlers) {
            Optional<Command> command = handler.takeOver(parsed, statement.context());
            if (command.isPresent()) {
                return command.get();
            }
        }
        return SettingStatements.commandOf(parsed, governance.settings(), statement.lease())
                .orElseGet(() -> SparkCommand.of(parsed, tokens, store, governance.allowList(), statement));
    }
}

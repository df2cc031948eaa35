package io.carbide.hive.migrate;

import io.carbide.engine.sql.Script;
import io.carbide.engine.sql.SqlDialect;
import io.carbide.engine.sql.Tokens;
import io.carbide.hive.script.ScriptSession;
import io.carbide.hive.script.Step;
import io.carbide.router.Request;
import io.carbide.router.Warehouse;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;

/** Tells which Hive scripts run on Carbide, with no access to data. */
public final class Migration {
    /** Tried in turn for a variable that only the scheduler knows. The first also fits into a name. */
    private static final List<String> STAND_INS = List.of("1", "2000-01-01");

    private static final Set<Integer> BEFORE_NAME = Set.of(SqlBaseLexer.TABLE, SqlBaseLexer.VIEW, SqlBaseLexer.EXISTS);

    /** A statement of the DDL, and the current database where it stands. */
    private record Definition(Script.Statement written, String sql, String database) {}

    private final Warehouse scratch;
    private final Analyzer analyzer;
    private final Map<String, String> hivevars;

    /** @param scratch a warehouse of its own, which gets the DDL's tables */
    public Migration(Warehouse scratch, Map<String, String> hivevars) {
        this.scratch = scratch;
        this.analyzer = new Analyzer(scratch);
        this.hivevars = Map.copyOf(hivevars);
    }

    public MigrationReport analyze(ScriptFile ddl, List<ScriptFile> scripts, JobList owners) {
        try (ScratchCatalog catalog = new ScratchCatalog(scratch)) {
            List<Finding> ddlFailures = rebuild(ddl, catalog);
            long start = System.nanoTime();
            List<MigrationReport.Job> jobs = new ArrayList<>();
            for (ScriptFile script : scripts) {
                jobs.add(new JobAnalysis(script).run(owners.find(script.name())));
                catalog.restore();
            }
            return MigrationReport.of(jobs, ddlFailures, Duration.ofNanos(System.nanoTime() - start));
        }
    }

    private List<Finding> rebuild(ScriptFile ddl, ScratchCatalog catalog) {
        ScriptSession session = new ScriptSession(hivevars);
        List<Finding> failures = new ArrayList<>();
        Map<Definition, Finding> early = new LinkedHashMap<>();
        String database = SessionCatalog.DEFAULT_DATABASE();
        for (Script.Statement statement : ddl.statements()) {
            String sql = statement.sql();
            try {
                Step step = session.prepare(sql);
                sql = withDatabaseApart(step.sql());
                database = step.kind() == Step.Kind.FOR_THE_SERVER ? catalog.define(sql, database) : database;
            } catch (CarbideException e) {
                Finding finding = Finding.of(ddl.name(), statement, e);
                if (e.code() == ErrorCode.TABLE_NOT_FOUND) {
                    early.put(new Definition(statement, sql, database), finding);
                } else {
                    failures.add(finding);
                }
            }
        }
        // A dump in the order of names has views before their tables.
        boolean hasProgressed = true;
        while (hasProgressed) {
            hasProgressed = early.entrySet().removeIf(entry -> retry(ddl, entry, catalog));
        }
        failures.addAll(early.values());
        failures.sort(Comparator.comparingInt(Finding::line));
        return failures;
    }

    /** Hive 2 prints the name in a CREATE statement as {@code `db.table`}, which to Spark is one word. */
    private static String withDatabaseApart(String sql) {
        List<Token> tokens = new Tokens(sql).all();
        return IntStream.range(1, tokens.size())
                .filter(i -> BEFORE_NAME.contains(tokens.get(i - 1).getType()))
                .mapToObj(i -> tokens.get(i).getText())
                .filter(name -> name.matches("`\\w+\\.\\w+`"))
                .findFirst()
                .map(name -> sql.replace(name, name.replace(".", "`.`")))
                .orElse(sql);
    }

    private static boolean retry(ScriptFile ddl, Map.Entry<Definition, Finding> entry, ScratchCatalog catalog) {
        try {
            catalog.define(entry.getKey().sql(), entry.getKey().database());
            return true;
        } catch (CarbideException e) {
            entry.setValue(Finding.of(ddl.name(), entry.getKey().written(), e));
            return false;
        }
    }

    /** One script in a session of its own. A statement that fails does not keep the later ones from being looked at. */
    private final class JobAnalysis {
        private final ScriptFile script;
        private final ScriptSession session = new ScriptSession(hivevars);
        private final String sessionId = scratch.openSession();
        private final List<Finding> failures = new ArrayList<>();
        private final List<MigrationReport.Warning> warnings = new ArrayList<>();

        JobAnalysis(ScriptFile script) {
            this.script = script;
        }

        MigrationReport.Job run(JobList.Entry listed) {
            List<Script.Statement> statements = List.of();
            try {
                statements = script.statements();
                statements.forEach(this::check);
            } catch (CarbideException unreadable) {
                failures.add(Finding.ofFile(script.name(), unreadable));
            } finally {
                scratch.closeSession(sessionId);
            }
            return MigrationReport.Job.of(script.name(), listed, statements.size(), failures, warnings);
        }

        private void check(Script.Statement statement) {
            Set<String> guessed = new TreeSet<>();
            Optional<Finding> first = Optional.empty();
            for (String standIn : STAND_INS) {
                Optional<Finding> failure = check(statement, name -> {
                    if (!name.startsWith("hivevar:") && !name.startsWith("hiveconf:")) {
                        return Optional.empty();
                    }
                    guessed.add(name);
                    return Optional.of(standIn);
                });
                if (failure.isEmpty()) {
                    guessed.forEach(name -> warn(statement, "${" + name + "} has no value, so a stand-in was used"));
                    return;
                }
                first = first.or(() -> failure);
                if (guessed.isEmpty()) {
                    break;
                }
            }
            Finding finding = first.orElseThrow();
            if (!guessed.isEmpty()) {
                finding = finding.adding("%s stood in for %s; give values with --hivevar"
                        .formatted(STAND_INS.get(0), String.join(", ", guessed)));
            }
            failures.add(finding);
        }

        private Optional<Finding> check(Script.Statement statement, Function<String, Optional<String>> standIns) {
            Optional<Request> sent = Optional.empty();
            try {
                Step step = session.prepare(statement.sql(), standIns);
                step.refuseServersVariables();
                List<String> said = new ArrayList<>(step.warnings());
                if (step.kind() == Step.Kind.FOR_THE_SERVER) {
                    sent = Optional.of(
                            Request.of(step.sql()).withSession(sessionId).withOriginal(step.sql(), SqlDialect.HIVE));
                    said.addAll(analyzer.check(sent.get()));
                }
                said.forEach(warning -> warn(statement, warning));
                return Optional.empty();
            } catch (CarbideException failure) {
                Finding finding = Finding.of(script.name(), statement, failure);
                boolean fallsBack = sent.filter(request -> analyzer.wouldFallBack(request, failure))
                        .isPresent();
                return Optional.of(fallsBack ? finding.fallingBack() : finding);
            }
        }

        private void warn(Script.Statement statement, String message) {
            warnings.add(new MigrationReport.Warning(statement.line(), message));
        }
    }
}

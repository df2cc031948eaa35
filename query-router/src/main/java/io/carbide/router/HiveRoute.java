package io.carbide.router;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.SqlDialect;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.governance.allow.AllowList;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.guard.StatementGuard;
import io.carbide.governance.lineage.LineageNotes;
import io.carbide.governance.lineage.Operation;
import io.carbide.governance.usage.PlanUsage;
import io.carbide.router.fallback.Fallback;
import io.carbide.router.fallback.HiveFallback;
import io.carbide.router.fallback.HiveStatement;
import io.carbide.router.result.Answer;
import io.carbide.router.session.OpenStatement;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.TableStore;
import io.carbide.store.table.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction$;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;

/** The way of a Hive client's statement: the usual one, with the team's Hive behind it. */
record HiveRoute(Fallback fallback, TableStore store, AllowList allowList) {
    /** @param onCarbide gives nothing if the statement has to wait for a slot */
    Optional<Answer> tryAnswer(Submission submission, OpenStatement statement, Supplier<Optional<Answer>> onCarbide) {
        Request request = submission.request();
        Optional<HiveFallback> behind = request.original().dialect() == SqlDialect.HIVE
                ? fallback.toHive(
                        request.original(),
                        request.application(),
                        store,
                        new Checks(submission, statement.context(), statement.guard(), allowList, store.state()),
                        statement.context())
                : Optional.empty();
        if (behind.isEmpty()) {
            return onCarbide.get();
        }
        HiveFallback hive = behind.get();
        Optional<Answer> straight = hive.beforeSpark().map(HiveRoute::answerOf);
        if (straight.isPresent()) {
            return straight;
        }
        submission.permit().requireSlot();
        try {
            Optional<Answer> answer = onCarbide.get();
            if (answer.isPresent()) {
                hive.sparkAnswered();
            }
            return answer;
        } catch (Exception | StackOverflowError | AssertionError | LinkageError e) {
            // Spark throws checked exceptions that it does not declare, and errors for a SerDe or UDF that it lacks.
            if (!submission.engines().contains(Answer.SPARK)) {
                submission.engines().add(Answer.SPARK);
            }
            return Optional.of(answerOf(hive.afterSpark(submission.permit().explain(e))));
        }
    }

    private static Answer answerOf(HiveFallback.Answered answered) {
        return new Answer(answered.engine(), answered.result(), List.of());
    }

    /** Spark stops at a statement's first fault, which may come before what would be refused. So all is checked again. */
    private record Checks(
            Submission submission,
            StatementContext context,
            StatementGuard guard,
            AllowList allowList,
            StateDatabase state)
            implements HiveFallback.Gate {
        @Override
        public boolean allows(HiveStatement statement, Set<TableName> read, Set<String> functions) {
            if (statement.kind() != HiveStatement.Kind.QUERY) {
                state.requireWriter();
            }
            // Hive knows nothing of the sender's row filters and masks.
            if (!functions.stream().allMatch(this::allowsFunction)
                    || read.stream().anyMatch(guard::isRestrictedOn)) {
                return false;
            }
            read.forEach(table -> guard.require(Privilege.SELECT, List.of(table.database(), table.table())));
            statement
                    .writes()
                    .forEach(table -> statement.kind().needs().forEach(privilege -> guard.require(privilege, table)));
            noteLineage(statement, read, guard.notes());
            return true;
        }

        /** A function that Spark does not know is Hive's own, or one that Hive's administrators have installed. */
        private boolean allowsFunction(String name) {
            try {
                allowList.checkContents(Plans.project(
                        List.of(Expressions.alias(
                                UnresolvedFunction$.MODULE$.apply(name, Scala.emptySeq(), false), name)),
                        new OneRowRelation()));
                return true;
            } catch (CarbideException refusal) {
                return refusal.code() == ErrorCode.FUNCTION_NOT_FOUND;
            }
        }

        /** With no plan, only the tables are known. */
        private void noteLineage(HiveStatement statement, Set<TableName> read, LineageNotes notes) {
            List<DataName> targets = statement.writes().stream()
                    .map(name -> DataName.resolve(name, context.session()))
                    .toList();
            switch (statement.kind()) {
                case QUERY -> notes.answer();
                case INSERT -> notes.begin(Operation.INSERT, targets);
                case OVERWRITE -> notes.begin(Operation.OVERWRITE, targets);
                case CREATE, CREATE_IF_ABSENT ->
                    notes.begin(
                            Operation.CREATE_TABLE,
                            targets.stream().filter(this::isAbsent).toList());
                case DELETE -> notes.begin(Operation.DELETE, targets);
                case CHANGE -> notes.begin(Operation.UPDATE, targets);
                case UPKEEP -> {}
            }
            notes.read(new PlanUsage(
                    read.stream()
                            .collect(Collectors.toMap(
                                    table -> DataName.ofTable(table.database(), table.table()), any -> List.of())),
                    Set.of(),
                    List.of()));
        }

        private boolean isAbsent(DataName table) {
            return !context.session()
                    .sessionState()
                    .catalog()
                    .externalCatalog()
                    .tableExists(table.database(), table.table());
        }

        @Override
        public boolean enter(String engine) {
            if (submission.engines().contains(engine)) {
                return false;
            }
            submission.permit().limitTime(context.session().sessionState().conf());
            submission.permit().admitWithoutSlot();
            submission.engines().add(engine);
            return true;
        }
    }
}

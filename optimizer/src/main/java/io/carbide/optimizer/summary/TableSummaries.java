package io.carbide.optimizer.summary;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.Setting;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.mapping.MappingFunction;
import io.carbide.store.rollup.PlainExpressions;
import io.carbide.store.rollup.Rollup;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.summary.Summary;
import io.carbide.store.summary.SummaryKeys;
import io.carbide.store.summary.SummaryKind;
import io.carbide.store.table.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.internal.SQLConf;

/** The summaries of a scan's table, as one session may use them. */
final class TableSummaries {
    /** Besides those of the legacy family, the settings that some functions read while they are evaluated. */
    private static final Pattern CHANGING_MEANING = Pattern.compile(
            "spark\\.sql\\.(legacy\\.|decimalOperations\\.|mapKeyDedupPolicy|function\\.|json|csv|chunkBase64).*");

    private TableSummaries() {}

    static List<SummaryKeys> of(Snapshot snapshot, StatementContext context) {
        List<Summary> summaries = Summary.of(snapshot);
        Multimap<Integer, Expression> computed =
                summaries.isEmpty() ? ImmutableMultimap.of() : computedIn(snapshot, context);
        return summaries.stream()
                .map(summary ->
                        new SummaryKeys(SummaryKind.of(summary, context.session()), computed, snapshot.definition()))
                .toList();
    }

    /** By the partition column's id, the expressions that declared mappings say it equals. */
    static Multimap<Integer, Expression> computedIn(Snapshot snapshot, StatementContext context) {
        TableDefinition table = snapshot.definition();
        Multimap<Integer, Expression> computed = ArrayListMultimap.create();
        MappingFunction.of(snapshot, context)
                .forEach(mapping -> computed.put(
                        mapping.mapping().target(),
                        mapping.applyTo(
                                Rollup.reference(table.column(mapping.mapping().column())))));
        return computed;
    }

    /** Why the session may not use a summary at all; empty if it may. */
    static Optional<String> barredBy(SQLConf session, SummaryKeys summary) {
        if (Setting.USE_SUMMARIES.is("false", session)) {
            return Optional.of(Setting.USE_SUMMARIES.key() + " is false");
        }
        boolean isPlain = Stream.concat(summary.rollup().expressions(), summary.conditions().stream())
                .allMatch(PlainExpressions::isPlain);
        return isPlain
                        || changingMeaning(session)
                                .equals(changingMeaning(summary.kind().summary().newConf()))
                ? Optional.empty()
                : Optional.of("the session's settings may give its expressions another meaning");
    }

    private static Map<String, String> changingMeaning(SQLConf conf) {
        return Maps.filterKeys(Scala.map(conf.getAllConfs()), CHANGING_MEANING.asMatchPredicate()::test);
    }
}

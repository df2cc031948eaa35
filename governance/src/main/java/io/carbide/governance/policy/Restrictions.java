package io.carbide.governance.policy;

import io.carbide.engine.catalyst.Barrier;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.failure.Failures;
import io.carbide.engine.statement.StatementControl;
import io.carbide.governance.access.Access;
import io.carbide.governance.access.Restriction;
import io.carbide.governance.allow.AllowList;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.catalog.KnownTable;
import io.carbide.governance.catalog.KnownTable.Field;
import io.carbide.governance.catalog.KnownTables;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Pins;
import io.carbide.store.ResolveOwnTables;
import io.carbide.store.scan.SessionTables;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies the row filters and masks of one statement's sender. It asks for those of each table once, so every part of the
 * statement meets the same.
 *
 * <p>A row is visible if any of the filters lets it pass. Filters and masks see the true values, and the tables in their
 * subqueries whole.
 */
public final class Restrictions {
    private static final Logger LOG = LoggerFactory.getLogger(Restrictions.class);

    private record Asked(DataName name, DataName key) {}

    private final Access access;
    private final KnownTables tables;
    private final StatementControl control;
    private final RestrictionText texts;
    private final Map<Asked, List<Restriction>> answers = new ConcurrentHashMap<>();
    private boolean isReadingText;

    public Restrictions(
            Access access, AllowList allowList, KnownTables tables, SparkSession session, StatementControl control) {
        this.access = access;
        this.control = control;
        this.tables = tables;
        this.texts = new RestrictionText(allowList, session);
    }

    /** While this holds, the names that are looked up are an administrator's, and not the sender's. */
    public boolean isReadingText() {
        return isReadingText;
    }

    /** The tables that the statement has read so far, if its sender may be restricted at all. */
    public Set<DataName> tablesMet() {
        return answers.keySet().stream().map(Asked::name).collect(Collectors.toUnmodifiableSet());
    }

    /** Those of {@link #tablesMet}. */
    public InForce inForce() {
        return among(name -> true);
    }

    /** For tables that are read through a plan which an earlier statement has made. */
    public InForce on(Set<DataName> names, Pins pins) {
        if (!access.mayBeRestricted()) {
            return InForce.NONE;
        }
        for (DataName name : names) {
            askFor(pins.find(new TableName(name.database(), name.table()))
                    .map(stored -> KnownTable.of(name, stored.definition()))
                    .orElseGet(() -> tables.find(name)));
        }
        return among(names::contains);
    }

    private InForce among(Predicate<DataName> isWanted) {
        Map<DataName, List<Restriction>> found = new HashMap<>();
        answers.forEach((table, restrictions) -> {
            if (!restrictions.isEmpty() && isWanted.test(table.name())) {
                found.put(table.name(), restrictions);
            }
        });
        return InForce.of(found, access.identity().user());
    }

    private List<Restriction> askFor(KnownTable table) {
        return answers.computeIfAbsent(new Asked(table.name(), table.key()), any -> access.restrictionsOn(table));
    }

    /** The rows of a table or view as the sender may see them. Further columns, which tell where a row is, pass as they are. */
    public LogicalPlan applyTo(DataName name, LogicalPlan rows) {
        if (isReadingText || !access.mayBeRestricted() || name.database().equals(SessionTables.SYSTEM_DATABASE)) {
            return rows;
        }
        Optional<Snapshot> stored = ResolveOwnTables.snapshotReadBy(rows);
        if (stored.isEmpty() && ResolveOwnTables.isPlaceholder(rows)) {
            // A summary stands for its query, whose table comes here later.
            return rows;
        }
        List<Field> columns = stored.map(version -> KnownTable.fieldsOf(version.definition()))
                .orElseGet(() -> KnownTable.fieldsOf(rows.schema()));
        KnownTable table = stored.map(version -> KnownTable.of(
                        name, version.travel().map(Snapshot.Travel::today).orElse(version.definition())))
                .orElseGet(() -> new KnownTable(name, name, () -> columns));
        List<Restriction> restrictions = askFor(table);
        return restrictions.isEmpty() ? rows : new Application(table, columns, rows).of(restrictions);
    }

    /** Fails with the cause unless a row filter or mask can be applied. Gives it bound to what its names mean now. */
    public static Restriction check(
            Restriction restriction, KnownTable table, AllowList allowList, SparkSession session) {
        List<Field> columns = table.columns().get();
        List<Attribute> attributes = columns.stream()
                .<Attribute>map(column -> Expressions.attribute(
                        column.name(), CharVarcharUtils.replaceCharVarcharWithString(column.type())))
                .toList();
        Expression value = new RestrictionText(allowList, session).analyze(restriction, columns, attributes);
        if (restriction.isMask()) {
            Attribute masked = attributes.get(restriction
                    .positionOf(restriction.column(), columns)
                    .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND.error(
                            "%s has no column %s", table.name(), restriction.column())));
            if (!Cast.canANSIStoreAssign(value.dataType(), masked.dataType().asNullable())) {
                throw RestrictionText.wrongType(masked, value);
            }
        }
        return restriction.boundTo(RestrictionText.bindingOf(value));
    }

    /** One use of a table. */
    private final class Application {
        private final KnownTable table;
        private final List<Field> columns;
        private final LogicalPlan rows;
        private final List<Attribute> attributes;

        /** @param columns those of the version that is read */
        Application(KnownTable table, List<Field> columns, LogicalPlan rows) {
            this.table = table;
            this.columns = columns;
            this.rows = rows;
            this.attributes = Plans.output(rows);
        }

        LogicalPlan of(List<Restriction> restrictions) {
            Expression visible = restrictions.stream()
                    .filter(restriction -> !restriction.isMask())
                    .map(filter -> read(filter, RestrictionText::withoutFailures))
                    .reduce(Or::new)
                    .orElse(Literal.TrueLiteral());
            List<Restriction> masks =
                    restrictions.stream().filter(Restriction::isMask).toList();
            for (Restriction mask : masks) {
                // Its values may be in a column of another name now.
                if (mask.positionOf(mask.column(), table.columns().get()).isEmpty()) {
                    throw cannotApply(mask, "its column is gone");
                }
            }
            List<NamedExpression> shown = new ArrayList<>(attributes);
            for (int position = 0; position < columns.size() && !masks.isEmpty(); position++) {
                Attribute column = attributes.get(position);
                Optional<Expression> value = maskedValueAt(position, masks);
                if (value.isPresent()) {
                    shown.set(
                            position,
                            Expressions.alias(
                                    value.get(),
                                    column.name(),
                                    CharVarcharUtils.cleanAttrMetadata((AttributeReference) column)
                                            .metadata()));
                }
            }
            return Barrier.over(shown, visible, rows);
        }

        /** It is NULL if masks disagree. So is a column that has since been dropped: it may hold what a mask hides today. */
        private Optional<Expression> maskedValueAt(int position, List<Restriction> masks) {
            Attribute column = attributes.get(position);
            List<Expression> values = masks.stream()
                    .filter(mask -> mask.positionOf(mask.column(), columns).equals(OptionalInt.of(position)))
                    .map(mask -> read(mask, value -> texts.asValueOf(column, value)))
                    .toList();
            if (values.isEmpty()
                    && table.columns().get().stream().anyMatch(today -> today.id()
                            .equals(columns.get(position).id()))) {
                return Optional.empty();
            }
            return Optional.of(
                    !values.isEmpty() && values.stream().allMatch(values.get(0)::semanticEquals)
                            ? values.get(0)
                            : Expressions.literal(null, column.dataType()));
        }

        private Expression read(Restriction restriction, UnaryOperator<Expression> finish) {
            isReadingText = true;
            try {
                return finish.apply(texts.analyze(restriction, columns, attributes));
            } catch (Exception e) {
                // Spark throws checked exceptions that it does not declare.
                control.checkCancelled();
                LOG.warn("Cannot apply the {} to {}", restriction, table.name(), e);
                throw cannotApply(restriction, Failures.classify(e).reason());
            } finally {
                isReadingText = false;
            }
        }

        private CarbideException cannotApply(Restriction restriction, String cause) {
            return Access.denied(
                    "the %s cannot be applied to %s. An administrator finds the cause in system.audit"
                            .formatted(restriction, table.name()),
                    "a working %s on %s: %s".formatted(restriction, table.name(), cause));
        }
    }
}

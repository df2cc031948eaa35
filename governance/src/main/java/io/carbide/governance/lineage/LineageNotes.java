package io.carbide.governance.lineage;

import io.carbide.governance.catalog.DataName;
import io.carbide.governance.lineage.StatementLineage.Flow;
import io.carbide.governance.usage.PlanUsage;
import io.carbide.governance.usage.PlanUsage.Derivation;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What the guard learns of one statement's lineage. Noting costs next to nothing; {@link #build} is left to another thread. */
public final class LineageNotes {
    private final List<PlanUsage> reads = new ArrayList<>(1);
    private @Nullable Operation operation;
    private List<DataName> targets = List.of();
    private List<PlanUsage.Output> outputs = List.of();
    private boolean hasWritten;

    /** A source whose columns go to those of the same names. */
    private @Nullable DataName copied;

    public void begin(Operation what, DataName table) {
        begin(what, List.of(table));
    }

    /** With no table, the statement has no lineage. */
    public synchronized void begin(Operation what, List<DataName> tables) {
        operation = tables.isEmpty() ? null : what;
        targets = tables;
    }

    /** The statement has found nothing to do. */
    public synchronized void discard() {
        operation = null;
    }

    /** The statement is a query, and its rows go to the client. */
    public synchronized void answer() {
        operation = Operation.SELECT;
    }

    public synchronized void read(PlanUsage usage) {
        // What is analyzed after that is the same rows again, on their way to the files.
        if (!hasWritten) {
            reads.add(usage);
            outputs = usage.outputs();
        }
    }

    public void write(PlanUsage usage) {
        read(usage);
        hasWritten = true;
    }

    /** Many files are known by what their names share. */
    public void load(DataName table, List<String> files) {
        begin(Operation.LOAD, table);
        copied = DataName.ofTable(
                "", files.size() == 1 ? files.get(0) : StringUtils.getCommonPrefix(files.toArray(String[]::new)) + "*");
    }

    /** The query's rows go to files in this folder. */
    public void export(String folder) {
        begin(Operation.EXPORT, DataName.ofFolder(folder));
    }

    public Optional<String> exportedTo() {
        return operation == Operation.EXPORT ? Optional.of(targets.get(0).table()) : Optional.empty();
    }

    public void rename(DataName table, DataName next, List<String> columns) {
        begin(Operation.RENAME, next);
        copied = table;
        outputs = columns.stream()
                .map(column -> new PlanUsage.Output(column, Set.of()))
                .toList();
        hasWritten = true;
    }

    public boolean isUpdateOf(DataName table) {
        return (operation == Operation.UPDATE || operation == Operation.MERGE) && targets.contains(table);
    }

    boolean isEmpty() {
        return operation == null
                || (targets.isEmpty()
                        && reads.stream().allMatch(usage -> usage.tables().isEmpty()));
    }

    synchronized boolean writes() {
        return !targets.isEmpty();
    }

    /** What {@link #build} would be about, as far as is known yet. Any thread may ask. */
    synchronized List<OpenRun.Job> jobs() {
        Operation what = operation;
        if (what == null || isEmpty()) {
            return List.of();
        }
        return writes()
                ? targets.stream().map(table -> new OpenRun.Job(what, table)).toList()
                : List.of(new OpenRun.Job(what, null));
    }

    /** One for each table that is written, or one for a query. */
    List<StatementLineage> build() {
        return writes() ? targets.stream().map(this::buildFor).toList() : List.of(buildFor(null));
    }

    private StatementLineage buildFor(@Nullable DataName target) {
        Set<DataName> sources = new LinkedHashSet<>();
        Set<PlanUsage.Use> uses = new LinkedHashSet<>();
        Set<Flow> flows = new LinkedHashSet<>();
        for (PlanUsage usage : reads) {
            sources.addAll(usage.tables().keySet());
            uses.addAll(usage.uses());
        }
        // A query's column that has no alias is named by its text, values included.
        int position = 0;
        for (PlanUsage.Output output : operation == Operation.DELETE ? List.<PlanUsage.Output>of() : outputs) {
            position++;
            boolean isNamed =
                    target != null && (!target.isFiles() || output.name().matches("(?U)\\w+"));
            String column = isNamed ? output.name().toLowerCase(Locale.ROOT) : String.valueOf(position);
            output.ancestors()
                    .forEach(ancestor -> flows.add(new Flow(ancestor.column(), column, ancestor.derivation())));
            Optional.ofNullable(copied)
                    .ifPresent(source -> flows.add(new Flow(source.withColumn(column), column, Derivation.COPY)));
        }
        Optional.ofNullable(copied).ifPresent(sources::add);
        return new StatementLineage(Objects.requireNonNull(operation), target, sources, uses, flows);
    }
}

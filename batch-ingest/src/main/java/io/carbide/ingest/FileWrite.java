package io.carbide.ingest;

import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.file.InputFile;
import io.carbide.ingest.file.RejectsFile;
import io.carbide.ingest.row.BadRowPolicy;
import io.carbide.ingest.row.RowCheck;
import io.carbide.ingest.row.RowRecipe;
import io.carbide.ingest.row.Tally;
import io.carbide.ingest.row.Target;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.partition.scheme.Scheme;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Transaction;
import io.carbide.store.manifest.Note;
import io.carbide.store.table.TableDefinition;
import io.carbide.table.write.TableWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes a load's files in its transaction and reports on it, or repeats the report of the load that had its label. */
final class FileWrite {
    private final LoadInput input;
    private final LoadOptions options;
    private final Instant started;
    private final StatementContext context;
    private final String content;
    private Optional<LoadPreview> preview = Optional.empty();

    FileWrite(LoadInput input, LoadOptions options, Instant started, StatementContext context) {
        this.input = input;
        this.options = options;
        this.started = started;
        this.context = context;
        this.content = options.label.isPresent() ? input.content() : "";
    }

    /**
     * Writes the files, which are open, and commits unless this is a dry run.
     *
     * @param ddl that of the table, if the transaction creates it
     */
    LoadReport into(Transaction transaction, LoadTarget target, @Nullable String ddl) {
        TableDefinition table = transaction.definition();
        Optional<Overwrite> overwrite = options.overwriteWhere.map(text -> new Overwrite(text, table, context));
        overwrite.ifPresent(
                predicate -> context.guard().requireColumns(LoadTarget.partsOf(table.name()), predicate.columns()));
        RowRecipe recipe = target.recipe(
                input.headers(), started, overwrite.map(Overwrite::check).orElse(RowCheck.NONE), input::warn);
        RowSource source = input.rows(recipe, options.badRows);
        LoadTarget.Written written = target.write(source.plan(target.output()), LoadTarget.Tie.REFUSED, transaction);
        Tally tally = source.tally();
        checkCounts(tally, written);
        int partitions =
                Scheme.of(table).isEmpty() ? 0 : transaction.addedPartitions().size();
        TableWriter writer = new TableWriter(transaction, context);
        long removed =
                overwrite.map(predicate -> writer.delete(predicate.condition())).orElse(0L);
        LoadReport done = new LoadReport(
                UUID.randomUUID().toString(),
                table.name().toString(),
                options.label.orElse(null),
                false,
                options.dryRun,
                input.files().size(),
                input.files().stream().mapToLong(InputFile::size).sum(),
                tally.goodRows(),
                tally.badRows(),
                removed,
                written.merged().orElse(null),
                partitions,
                tally.remarks().cutTimestamps(),
                Duration.between(started, Instant.now()).toMillis(),
                ddl,
                NewColumns.addedBy(transaction),
                input.warnings(tally),
                tally.examples(),
                null);
        LoadReport reply = options.badRows.keepsAll() ? done.withRejects(rejects(tally, recipe)) : done;
        if (options.returnsPreview) {
            preview = Optional.of(input.preview(recipe, shownOf(recipe.match().target(), table), tally));
        }
        if (!options.dryRun) {
            LoadRecord.of(content, input.files(), done).addTo(transaction);
            writer.commit();
        }
        return reply;
    }

    /** Present once the files have been written, if it was asked for. */
    Optional<LoadPreview> preview() {
        return preview;
    }

    /** Defaults and mappings are part of a table's definition, which INSERT alone does not show. */
    private List<TargetColumn> shownOf(Target target, TableDefinition table) {
        boolean readsTable = context.guard()
                .viewer()
                .readsTable(table.name().database(), table.name().table());
        return target.columns().stream()
                .filter(column -> readsTable || !target.filled().contains(column.name()))
                .toList();
    }

    private void checkCounts(Tally tally, LoadTarget.Written written) {
        tally.check();
        if (written.merged().isEmpty() && tally.goodRows() != written.rows()) {
            throw new IllegalStateException("Read " + tally.goodRows() + " rows, but wrote " + written.rows());
        }
        long read = tally.goodRows() + tally.badRows();
        if (options.expectedRows.orElse(read) != read) {
            throw ErrorCode.INVALID_FILE.error(
                    "The files hold %d rows, but --expect-rows is %d. Nothing was loaded",
                    read, options.expectedRows.orElseThrow());
        }
    }

    /** @param note that of the committed load with this label */
    LoadReport repeat(Note note, TableDefinition table) {
        LoadRecord first = LoadRecord.read(note);
        if (!first.hasContent(content)) {
            throw ErrorCode.LABEL_CONFLICT.error(
                    "The label '%s' is already committed to %s with different content (%d %s from %s). The files differ, or the options that read them. Use another label",
                    options.label.orElseThrow(),
                    table.name(),
                    first.report().rows(),
                    first.report().rows() == 1 ? "row" : "rows",
                    String.join(", ", first.fileNames()));
        }
        LoadReport again = first.report().repeated(options.dryRun);
        if (!options.badRows.keepsAll() || again.badRows() == 0) {
            return options.badRows.keepsAll() ? again.withRejects("") : again;
        }
        // The first reply may never have arrived, and with it the rejects. Rows that have expired since are none.
        LoadTarget target = new LoadTarget(table, options, context);
        input.open(target.names());
        RowRecipe recipe = target.recipe(
                input.headers(), note.committedAt().minusMillis(again.elapsedMs()), RowCheck.NONE, input::warn);
        RowSource source = input.rows(recipe, new BadRowPolicy(Long.MAX_VALUE, true));
        source.drain();
        source.tally().check();
        if (source.tally().keptRows().size() != again.badRows()) {
            context.warn(
                    "The table's rules have changed since the load, so these rejects are not the rows that it left out");
        }
        return again.withRejects(rejects(source.tally(), recipe));
    }

    private static String rejects(Tally tally, RowRecipe recipe) {
        return RejectsFile.write(tally.keptRows(), recipe.match().target().filled());
    }
}

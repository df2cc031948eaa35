package io.carbide.ingest;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.carbon.StockFolder;
import io.carbide.ingest.file.InputFile;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Author;
import io.carbide.store.TableStore;
import io.carbide.store.Transaction;
import io.carbide.store.manifest.Note;
import io.carbide.store.manifest.Version;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import io.carbide.table.ddl.TableText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * Loads files in one transaction: the new table or columns if any, the rows, the removal of replaced rows and the label
 * commit together or not at all. A dry run does all the same work and leaves out only the commit.
 */
public final class Load implements Command {
    private final TableStore store;
    private final LoadOptions options;
    private final List<InputFile> files;
    private final Optional<StockFolder> stock;
    private final Instant started;
    private @Nullable LoadReport report;
    private Optional<LoadPreview> preview = Optional.empty();
    private volatile @Nullable LoadInput input;

    /** @param stock a table to be read in the place of files */
    Load(TableStore store, LoadOptions options, List<InputFile> files, Optional<StockFolder> stock, Instant started) {
        this.store = store;
        this.options = options;
        this.files = List.copyOf(files);
        this.stock = stock;
        this.started = started;
    }

    /** What the load did, once it has run. */
    public LoadReport report() {
        return requireNonNull(report, "The load has not run");
    }

    /** Present once it has run with {@code return-preview}, unless its label had been committed. */
    public Optional<LoadPreview> preview() {
        return preview;
    }

    @Override
    public OptionalDouble progress() {
        return OptionalDouble.of(
                Optional.ofNullable(input).map(LoadInput::progress).orElse(0.0));
    }

    /** So a retry waits for a first attempt that is still running, even one that creates the table, and sees its label. */
    @Override
    public Optional<List<String>> changedTable(StatementContext context) {
        return Optional.of(LoadTarget.partsOf(options.tableName(context)));
    }

    /** A load that only adds rows runs beside others. It waits only for one with its label. */
    @Override
    public boolean sharesTable(StatementContext context) {
        return !options.changesStoredRows() && !creates(options.tableName(context));
    }

    private boolean creates(TableName name) {
        return options.newTable.isPresent() && !store.has(name);
    }

    @Override
    public void authorize(StatementContext context) {
        if (stock.isPresent()) {
            // CarbonData's readers trust a file: they use its offsets off the heap, and load the compressor that it
            // names.
            context.guard().requireAdministrator();
        }
        TableName name = options.tableName(context);
        boolean creates = creates(name);
        if (creates) {
            context.guard().require(Privilege.CREATE, LoadTarget.partsOf(name));
        }
        // Asked again, since another statement may have created it meanwhile.
        if (!creates || store.has(name)) {
            options.authorize(LoadTarget.partsOf(name), context.guard());
        }
    }

    @Override
    public Result run(StatementContext context) {
        TableName name = options.tableName(context);
        LoadInput read = new LoadInput(files, stock, options, context);
        input = read;
        FileWrite write = new FileWrite(read, options, started, context);
        LoadReport done = creates(name) ? create(name, read, write, context) : intoExisting(name, read, write, context);
        report = done;
        preview = write.preview();
        if (done.repeat() || done.dryRun()) {
            return Result.written(0);
        }
        context.guard()
                .loads(
                        LoadTarget.partsOf(name),
                        stock.map(folder -> List.of(folder.name()))
                                .orElseGet(() ->
                                        files.stream().map(InputFile::name).toList()));
        return Result.written(done.rows());
    }

    private LoadReport create(TableName name, LoadInput read, FileWrite write, StatementContext context) {
        // The table may have been dropped since the load was authorized.
        context.guard().require(Privilege.CREATE, LoadTarget.partsOf(name));
        NewTable wanted = options.newTable.orElseThrow();
        List<String> signals = signalsOf(wanted, context);
        signals.forEach(signal -> read.warn("The table has no column for " + signal
                + ", which tells what a row does. To store it too, name it in --types"));
        read.open(List.of());
        TableDefinition table = wanted.define(name, read.columnsOfNewTable(signals), read.layout(), context);
        try (Transaction transaction = store.create(table, Author.of(Version.Kind.LOAD, context))) {
            return write.into(transaction, new LoadTarget(table, options, context), TableText.createStatement(table));
        }
    }

    /** The fields that only {@code --delete-when} names. */
    private List<String> signalsOf(NewTable wanted, StatementContext context) {
        List<String> named = new ArrayList<>(options.statedTypes().keySet());
        named.addAll(wanted.layoutColumns());
        options.merge.ifPresent(merge -> named.addAll(merge.compared()));
        return options.merge
                .flatMap(MergeOptions::deleteWhen)
                .map(text -> new DeleteWhen(text, context)
                        .fieldsBeside(named.stream().distinct().toList()))
                .orElse(List.of());
    }

    private LoadReport intoExisting(TableName name, LoadInput read, FileWrite write, StatementContext context) {
        if (options.newTable.isPresent()) {
            read.warn("The table " + name + " exists, so --create left its definition alone");
        }
        return new Attempts(store, name, options, Version.Kind.LOAD, context).run(attempt -> {
            Transaction transaction = attempt.transaction();
            Optional<Note> first = options.label.flatMap(label -> LoadRecord.claim(transaction, label));
            if (first.isPresent()) {
                return Optional.of(write.repeat(first.get(), transaction.definition()));
            }
            if (options.mustCreate) {
                throw ErrorCode.ALREADY_EXISTS.error("The table %s exists, so it cannot be created", name);
            }
            read.open(attempt.target().names());
            return attempt.withColumns(options.addsColumns() ? read.newColumns() : List.of())
                    .map(target -> write.into(transaction, target, null));
        });
    }
}

package io.carbide.ingest;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.carbon.StockFolder;
import io.carbide.ingest.carbon.StockLayout;
import io.carbide.ingest.carbon.StockTable;
import io.carbide.ingest.file.FileOpener;
import io.carbide.ingest.file.Header;
import io.carbide.ingest.file.InputFile;
import io.carbide.ingest.file.Part;
import io.carbide.ingest.file.Workers;
import io.carbide.ingest.row.BadRowPolicy;
import io.carbide.ingest.row.Inference;
import io.carbide.ingest.row.RowRecipe;
import io.carbide.ingest.row.Tally;
import io.carbide.ingest.value.TargetColumn;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/** The files of one load while it runs. Small ones are read on the statement's thread, and others by Spark's tasks. */
final class LoadInput {
    private static final int SMALL_FILES = 100;
    private static final long SMALL_BYTES = 8L << 20;
    private static final int MAX_WARNINGS = 20;

    private final List<InputFile> files;
    private final Optional<StockTable> stock;
    private final LoadOptions options;
    private final StatementContext context;
    private final boolean isSmall;
    private final Workers workers;

    /** The files may be examined twice, and then say the same again. */
    private final Set<String> warnings = new LinkedHashSet<>();

    private volatile @Nullable LoadPasses passes;
    private List<String> openedFor = List.of();
    private @Nullable List<TargetColumn> newColumns;

    LoadInput(List<InputFile> given, Optional<StockFolder> folder, LoadOptions options, StatementContext context) {
        this.stock = folder.map(found -> StockTable.read(found, context.control()::checkCancelled, warnings::add));
        this.files = stock.map(StockTable::files).orElse(given);
        this.options = options;
        this.context = context;
        this.isSmall = areSmall(files);
        this.workers = isSmall
                ? Workers.THIS_THREAD
                : new SparkWorkers(new JavaSparkContext(context.session().sparkContext()));
    }

    static boolean areSmall(List<InputFile> files) {
        long room = files.size() <= SMALL_FILES ? SMALL_BYTES : -1;
        for (int i = 0; i < files.size() && room >= 0; i++) {
            room -= files.get(i).unpackedSize(room);
        }
        return room >= 0;
    }

    List<InputFile> files() {
        return files;
    }

    /** What a label stands for. */
    String content() {
        return LoadRecord.contentOf(files, options, workers);
    }

    /**
     * Finds the files' layouts, unless that has been done for the same columns.
     *
     * @param columns the table's, or none if it is yet to be created
     */
    void open(List<String> columns) {
        if (passes == null || !columns.equals(openedFor)) {
            List<Part> parts = stock.map(StockTable::parts)
                    .orElseGet(() -> new FileOpener(options.files, workers).open(files, columns, this::warn));
            passes = LoadPasses.over(parts, context);
            openedFor = columns;
            newColumns = null;
        }
    }

    /** @param omitted the names of fields that are to have no column */
    List<TargetColumn> columnsOfNewTable(List<String> omitted) {
        return stock.map(table -> inference().ofDeclared(table.columns(), omitted))
                .orElseGet(() -> inference().ofNewTable(passes().toInfer(), omitted));
    }

    /** What a new table keeps of its source, where the options say nothing else. */
    StockLayout layout() {
        return stock.map(StockTable::layout).orElse(StockLayout.NONE);
    }

    /** The columns that the files need besides those that they were opened for. */
    List<TargetColumn> newColumns() {
        if (stock.isPresent()) {
            return inference().declaredBeyond(stock.get().columns(), openedFor);
        }
        if (newColumns == null) {
            boolean hasNewField = headers().stream()
                    .anyMatch(header -> !header.fieldsBeyond(openedFor).isEmpty());
            newColumns = hasNewField ? inference().beyond(passes().toInfer(), openedFor) : List.of();
        }
        return newColumns;
    }

    private Inference inference() {
        return new Inference(options.spelling(context.zone()), options.statedTypes(), workers, this::warn);
    }

    List<Header> headers() {
        return passes().toRead().stream().map(Part::header).distinct().toList();
    }

    RowSource rows(RowRecipe recipe, BadRowPolicy policy) {
        List<Part> parts = passes().toRead();
        Optional<RowSource> few =
                isSmall ? RowsInMemory.read(parts, recipe, policy, context.session()) : Optional.empty();
        return few.orElseGet(() -> new RowsInTasks(parts, recipe, policy, context.session()));
    }

    /** @param tally of all rows */
    LoadPreview preview(RowRecipe recipe, List<TargetColumn> shown, Tally tally) {
        return LoadPreview.of(passes().toRead(), recipe, shown, tally, context.zone());
    }

    private LoadPasses passes() {
        return requireNonNull(passes, "The files are not open");
    }

    /** From 0 to nearly 1. Any thread may ask. */
    double progress() {
        return Optional.ofNullable(passes).map(LoadPasses::share).orElse(0.0);
    }

    void warn(String warning) {
        warnings.add(warning);
    }

    /** All that the user should hear of a load that has read this. */
    List<String> warnings(Tally tally) {
        List<String> all = new ArrayList<>(firstOf(warnings));
        if (tally.goodRows() + tally.badRows() == 0) {
            all.add("The files hold no rows");
        }
        all.addAll(tally.remarks().warnings());
        all.addAll(context.warnings());
        return all;
    }

    /** A few of the warnings about some files, and how many more there are. */
    static List<String> firstOf(Set<String> warnings) {
        List<String> shown =
                new ArrayList<>(warnings.stream().limit(MAX_WARNINGS).toList());
        if (warnings.size() > MAX_WARNINGS) {
            shown.add("Further warnings about the files: " + (warnings.size() - MAX_WARNINGS));
        }
        return shown;
    }
}

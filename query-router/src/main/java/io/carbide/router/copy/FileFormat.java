package io.carbide.router.copy;

import com.fasterxml.jackson.core.JsonGenerator;
import io.carbide.router.format.ColumnKeys;
import io.carbide.router.format.JsonValues;
import io.carbide.router.format.ParquetRows;
import io.carbide.router.format.RowsWriter;
import io.carbide.router.result.ResultColumn;
import io.carbide.state.storage.CopiedFiles;
import io.carbide.state.storage.SpreadsheetText;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** What the files of a copy are. */
public enum FileFormat {
    PARQUET(".parquet"),
    CSV(CopiedFiles.CSV),
    VERBATIM_CSV(CopiedFiles.VERBATIM_CSV),
    JSONL(".jsonl");

    private final String suffix;

    FileFormat(String suffix) {
        this.suffix = suffix;
    }

    String suffix() {
        return suffix;
    }

    /** @param onMark is told of each text that gets an apostrophe */
    RowsWriter writer(Runnable onMark) {
        return switch (this) {
            case PARQUET -> ParquetRows::write;
            case CSV ->
                new QuotedCsv(text -> {
                    String marked = SpreadsheetText.mark(text);
                    if (marked.length() > text.length()) {
                        onMark.run();
                    }
                    return marked;
                });
            case VERBATIM_CSV -> new QuotedCsv(UnaryOperator.identity());
            case JSONL -> FileFormat::writeJsonLines;
        };
    }

    private static void writeJsonLines(
            List<ResultColumn> columns, Iterator<List<@Nullable Object>> rows, OutputStream out) throws IOException {
        List<String> keys =
                ColumnKeys.of(columns.stream().map(ResultColumn::name).toList());
        List<DataType> types = columns.stream().map(ResultColumn::type).toList();
        try (JsonGenerator json = JsonValues.JSON.createGenerator(out)) {
            json.setRootValueSeparator(null);
            while (rows.hasNext()) {
                JsonValues.writeObject(keys, types, rows.next(), json);
                json.writeRaw('\n');
            }
        }
    }

    @Override
    public String toString() {
        return this == VERBATIM_CSV ? "csv verbatim" : name().toLowerCase(Locale.ROOT);
    }
}

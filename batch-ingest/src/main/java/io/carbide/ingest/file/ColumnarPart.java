package io.carbide.ingest.file;

import io.carbide.ingest.columnar.Block;
import io.carbide.ingest.columnar.PandasIndex;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Some blocks of a Parquet, ORC or Arrow file.
 *
 * @param index fills the last field, if there is one
 * @param firstRow the position of the first of their rows in the file, from 1
 */
record ColumnarPart(
        Header header, ColumnarFile file, @Nullable PandasIndex index, List<Block> blocks, long firstRow, long bytes)
        implements Part {
    @Override
    public Lines open() {
        return open(IntStream.range(0, header.names().size())
                .filter(header::isNamed)
                .boxed()
                .collect(Collectors.toMap(field -> field, header.types()::get)));
    }

    @Override
    public Lines open(Map<Integer, DataType> wanted) {
        return new ColumnarLines(this, wanted);
    }
}

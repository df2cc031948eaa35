package io.carbide.presto;

import io.carbide.presto.dialect.Translation;
import io.carbide.router.result.Presentation;
import io.carbide.router.result.ResultColumn;
import io.carbide.state.error.CarbideException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The outcome of a statement in Presto's dialect, for a client that knows only Spark's types. */
record TranslatedOutcome(Translation translation, Translation.Bound bound) implements Presentation {
    private static final Presentation TYPES = new OwnTypesAsText();

    @Override
    public List<ResultColumn> columns(StructType schema) {
        List<ResultColumn> columns = TYPES.columns(schema);
        return IntStream.range(0, columns.size())
                .mapToObj(i -> new ResultColumn(
                        ColumnEncoding.nameOf(columns, i),
                        columns.get(i).type(),
                        columns.get(i).micros()))
                .toList();
    }

    @Override
    public List<@Nullable Object> row(List<@Nullable Object> values, StructType schema) {
        return TYPES.row(values, schema);
    }

    @Override
    public CarbideException failure(CarbideException failure) {
        return translation.relocate(failure, bound);
    }
}

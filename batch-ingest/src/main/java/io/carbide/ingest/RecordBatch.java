package io.carbide.ingest;

import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.file.RecordParser;
import io.carbide.ingest.row.ColumnMatch;
import io.carbide.ingest.row.RowCheck;
import io.carbide.ingest.row.RowConverter;
import io.carbide.ingest.value.Field;
import io.carbide.ingest.value.TargetColumn;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Records, read for one definition of their table.
 *
 * @param bad in order, including those that wait for one of the new columns
 * @param newColumns what {@code add-columns} should add, after which the records must be read again
 */
record RecordBatch(List<InternalRow> rows, List<RecordLoad.BadRecord> bad, List<TargetColumn> newColumns) {
    static RecordBatch read(
            List<byte @Nullable []> records, LoadTarget target, LoadOptions options, StatementContext context) {
        RecordParser parser = RecordParser.of(options.files, target.names(), LoadTarget.namesOf(target.table()));
        RowConverter converter = new RowConverter(
                target.recipe(List.of(parser.header()), Instant.now(), RowCheck.NONE, notPerBatch -> {}));
        converter.begin(parser.header());
        NewFields fields = new NewFields(target, options, context);
        List<InternalRow> rows = new ArrayList<>(records.size());
        SortedMap<Integer, String> reasons = new TreeMap<>();
        Map<Integer, List<String>> waiting = new HashMap<>();
        for (int i = 0; i < records.size(); i++) {
            String problem = converter.convert(parser.parse(i, records.get(i)));
            List<RecordParser.Stray> strays = parser.strays();
            if (problem == null && !strays.isEmpty() && options.extra == ColumnMatch.Extra.REFUSE) {
                problem =
                        "the record has the field %s, which the table lacks. Use the option ignore-extra or add-columns"
                                .formatted(Field.show(strays.get(0).name()));
            }
            // Only a record that will be stored may shape the table.
            List<String> unknown =
                    problem == null && !strays.isEmpty() && options.addsColumns() && !converter.isDeletion()
                            ? fields.observe(strays)
                            : List.of();
            if (problem != null) {
                reasons.put(i, problem);
            } else if (unknown.isEmpty()) {
                rows.add(converter.row());
            } else {
                waiting.put(i, unknown);
            }
        }
        List<TargetColumn> columns = fields.decide();
        waiting.forEach((index, names) -> reasons.put(index, fields.objectionTo(names)));
        return new RecordBatch(
                rows,
                reasons.entrySet().stream()
                        .map(entry -> new RecordLoad.BadRecord(entry.getKey(), entry.getValue()))
                        .toList(),
                columns);
    }
}

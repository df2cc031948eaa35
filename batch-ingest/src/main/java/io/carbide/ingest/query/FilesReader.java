package io.carbide.ingest.query;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.TaskWarning;
import io.carbide.ingest.QueryOptions;
import io.carbide.ingest.file.Part;
import io.carbide.ingest.row.BadRowPolicy;
import io.carbide.ingest.row.RowReader;
import io.carbide.ingest.row.RowRecipe;
import io.carbide.ingest.row.Tally;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.ProjectingInternalRow;
import org.apache.spark.sql.connector.read.PartitionReader;

/** One task's rows, read as a load reads them. The first bad one fails the query. */
final class FilesReader implements PartitionReader<InternalRow> {
    private final Tally tally = new Tally(new BadRowPolicy(Long.MAX_VALUE, false));
    private final RowReader rows;
    private final ProjectingInternalRow row;
    private final TaskWarning remarks;

    FilesReader(List<Part> parts, RowRecipe recipe, List<TargetColumn> wanted, TaskWarning remarks) {
        List<TargetColumn> all = recipe.match().target().columns();
        this.rows = new RowReader(parts, recipe, tally);
        this.row = new ProjectingInternalRow(
                QueriedFiles.schemaOf(wanted),
                Scala.seq(wanted.stream().<Object>map(all::indexOf).toList()).toIndexedSeq());
        this.remarks = remarks;
    }

    @Override
    public boolean next() {
        try {
            boolean found = rows.hasNext();
            if (tally.badRows() > 0) {
                throw ErrorCode.BAD_ROW.error("%s", tally.examples().get(0));
            }
            if (found) {
                row.project(rows.next());
            }
            return found;
        } catch (CarbideException e) {
            throw QueryOptions.reworded(e);
        }
    }

    @Override
    public InternalRow get() {
        return row;
    }

    @Override
    public void close() {
        rows.close();
        List<String> warnings = tally.remarks().warnings();
        if (!warnings.isEmpty()) {
            remarks.raise(() -> "these. " + QueryOptions.reworded(String.join(". ", warnings)));
        }
    }
}

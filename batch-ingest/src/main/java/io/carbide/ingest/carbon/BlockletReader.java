package io.carbide.ingest.carbon;

import com.google.common.collect.Iterables;
import io.carbide.engine.patch.CarbonSetup;
import io.carbide.ingest.file.InputFile;
import io.carbide.state.storage.HadoopSettings;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.carbondata.core.datastore.block.SegmentProperties;
import org.apache.carbondata.core.datastore.block.TableBlockInfo;
import org.apache.carbondata.core.indexstore.BlockletDetailInfo;
import org.apache.carbondata.core.metadata.ColumnarFormatVersion;
import org.apache.carbondata.core.metadata.blocklet.DataFileFooter;
import org.apache.carbondata.core.metadata.schema.table.CarbonTable;
import org.apache.carbondata.core.metadata.schema.table.TableInfo;
import org.apache.carbondata.core.metadata.schema.table.TableSchema;
import org.apache.carbondata.core.metadata.schema.table.column.CarbonDimension;
import org.apache.carbondata.core.metadata.schema.table.column.CarbonMeasure;
import org.apache.carbondata.core.scan.executor.impl.DetailQueryExecutor;
import org.apache.carbondata.core.scan.executor.util.QueryUtil;
import org.apache.carbondata.core.scan.model.QueryModel;
import org.apache.carbondata.core.scan.model.QueryProjection;
import org.apache.carbondata.core.scan.result.RowBatch;
import org.apache.carbondata.core.stats.QueryStatisticsRecorderDummy;
import org.apache.carbondata.core.util.CarbonTaskInfo;
import org.apache.carbondata.core.util.CarbonUtil;
import org.apache.carbondata.core.util.DataFileFooterConverterV3;
import org.apache.carbondata.core.util.ThreadLocalSessionInfo;
import org.apache.carbondata.core.util.ThreadLocalTaskInfo;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one blocklet from CarbonData's row reader, deleted ones too. It is given the file's own columns, no filter
 * and no deltas, which keeps it clear of the paths on which it gives wrong answers.
 */
final class BlockletReader implements AutoCloseable {
    /** CarbonData matches nested columns through one static map. */
    private static final Object PLANNING = new Object();

    private final CarbonTaskInfo task = new CarbonTaskInfo();
    private final DataFileFooter footer;
    private final List<StockColumn> columns;
    private final DetailQueryExecutor executor;
    private final Iterator<RowBatch> batches;
    private Iterator<Object[]> batch = Collections.emptyIterator();

    BlockletReader(StockFile file, int blocklet) throws IOException {
        CarbonSetup.apply();
        ThreadLocalSessionInfo.setConfigurationToCurrentThread(HadoopSettings.current());
        task.setTaskId(CarbonUtil.generateUUID());
        TableBlockInfo block = new TableBlockInfo(
                pathOf(file.data()),
                file.footer(),
                "0",
                new String[0],
                file.data().size(),
                ColumnarFormatVersion.V3,
                null);
        this.footer = new DataFileFooterConverterV3(HadoopSettings.current()).readDataFileFooter(block);
        if (footer.getBlockletList().size() != file.rows().size()) {
            throw new IOException("it does not agree with its index");
        }
        BlockletDetailInfo details = QueryUtil.getBlockletDetailInfo(footer, block);
        details.setBlockletId((short) blocklet);
        block.setDetailInfo(details);
        block.setDataFileFooter(footer);
        this.columns = StockColumn.treesOf(footer.getColumnInTable());
        this.executor = new DetailQueryExecutor(HadoopSettings.current());
        QueryModel query = queryOf(block);
        this.batches = asOwnTask(() -> {
            synchronized (PLANNING) {
                return executor.execute(query);
            }
        });
    }

    private static String pathOf(InputFile file) {
        URI location = file.location();
        return "file".equals(location.getScheme())
                ? location.getPath()
                : new org.apache.hadoop.fs.Path(location).toString();
    }

    private QueryModel queryOf(TableBlockInfo block) {
        TableSchema schema = new TableSchema();
        schema.setTableName("source");
        schema.setListOfColumns(new ArrayList<>());
        schema.setTableProperties(new HashMap<>());
        TableInfo table = new TableInfo();
        table.setDatabaseName("stock");
        table.setFactTable(schema);
        table.setTablePath(StringUtils.substringBeforeLast(block.getFilePath(), "/"));
        table.setTransactionalTable(true);
        QueryModel query = QueryModel.newInstance(CarbonTable.buildFromTableInfo(table));
        query.setProjection(projection());
        query.setTableBlockInfos(new ArrayList<>(List.of(block)));
        query.setStatisticsRecorder(new QueryStatisticsRecorderDummy());
        query.setPreFetchData(false);
        return query;
    }

    private QueryProjection projection() {
        List<String> ids = columns.stream().map(StockColumn::id).toList();
        SegmentProperties stored = new SegmentProperties(footer.getColumnInTable());
        QueryProjection projection = new QueryProjection();
        for (CarbonDimension dimension : Iterables.concat(stored.getDimensions(), stored.getComplexDimensions())) {
            if (ids.contains(dimension.getColumnId())) {
                projection.addDimension(dimension, ids.indexOf(dimension.getColumnId()));
            }
        }
        for (CarbonMeasure measure : stored.getMeasures()) {
            if (ids.contains(measure.getColumnId())) {
                projection.addMeasure(measure, ids.indexOf(measure.getColumnId()));
            }
        }
        return projection;
    }

    /** CarbonData frees off-heap pages by the thread's task, and this thread may be writing a file as well. */
    private <T> T asOwnTask(Callable<T> work) throws IOException {
        CarbonTaskInfo outer = ThreadLocalTaskInfo.getCarbonTaskInfo();
        ThreadLocalTaskInfo.setCarbonTaskInfo(task);
        try {
            return work.call();
        } catch (Exception e) {
            throw new IOException(e);
        } finally {
            ThreadLocalTaskInfo.setCarbonTaskInfo(outer);
        }
    }

    DataFileFooter footer() {
        return footer;
    }

    /** Those of the rows. */
    List<StockColumn> columns() {
        return columns;
    }

    /** Null at the end. */
    @Nullable
    Object @Nullable [] next() throws IOException {
        while (!batch.hasNext()) {
            RowBatch more = asOwnTask(() -> batches.hasNext() ? batches.next() : null);
            if (more == null) {
                return null;
            }
            batch = more;
        }
        return batch.next();
    }

    @Override
    public void close() throws IOException {
        asOwnTask(() -> {
            executor.finish();
            return null;
        });
    }
}

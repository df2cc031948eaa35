package io.carbide.store.file;

import io.carbide.engine.internals.TablePages;
import io.carbide.engine.patch.CarbonSetup;
import io.carbide.state.storage.HadoopSettings;
import io.carbide.state.storage.Location;
import io.carbide.store.remote.LocalDisk;
import io.carbide.store.remote.SideBySide;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Seal;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.carbondata.core.datastore.block.SegmentProperties;
import org.apache.carbondata.core.datastore.row.CarbonRow;
import org.apache.carbondata.core.datastore.row.WriteStepRowUtil;
import org.apache.carbondata.core.metadata.schema.table.CarbonTable;
import org.apache.carbondata.core.util.ThreadLocalSessionInfo;
import org.apache.carbondata.core.util.path.CarbonTablePath;
import org.apache.carbondata.processing.loading.model.CarbonLoadModel;
import org.apache.carbondata.processing.store.CarbonDataFileAttributes;
import org.apache.carbondata.processing.store.CarbonFactDataHandlerModel;
import org.apache.carbondata.processing.store.TablePage;
import org.apache.carbondata.processing.store.writer.v3.CarbonFactDataWriterImplV3;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.jspecify.annotations.Nullable;

/**
 * Writes one CarbonData file with its index and side files, on the caller's thread. It drives CarbonData's page encoder
 * and file writer directly: their surrounding load pipeline alters values and can stall.
 *
 * <p>Files for remote storage are made on the local disk and then sent. CarbonData would ask HDFS for blocks of 4 GB, and
 * would complete the upload of a file that had failed.
 */
public final class DataFileWriter implements AutoCloseable {
    /** A lookup decodes one page of each column, and a scan pays a little for each page. */
    public static final int PAGE_ROWS = 1024;

    private static final long PAGE_BYTES = 4L << 20;
    /** Bounds the memory in which a row index is built. */
    public static final long FILE_ROWS = 4L << 20;
    /** On disk. Far below the block size, at which CarbonData would begin a second file. */
    public static final long FILE_BYTES = 512L << 20;

    private static final int SENT_AT_ONCE = 8;
    private static final String COMPRESSOR = "snappy";

    private final Column[] columns;
    private final int[] dates;
    private final int[] dimensions;
    private final int[] measures;
    private final TableFolder target;
    private final DataFile file;
    private final CarbonFactDataHandlerModel model;
    private final CarbonFactDataWriterImplV3 writer;
    private final SideFiles.Builder sideFiles;
    private final List<CarbonRow> page = new ArrayList<>(PAGE_ROWS);
    private long pageBytes;
    private long fileBytes;
    private long rows;
    private boolean isClosed;
    private boolean isFinished;

    /** @param serial tells the file from the others of its write */
    public DataFileWriter(
            TableDefinition table,
            List<SideKind> sideKinds,
            Destination destination,
            long partition,
            int bucket,
            long serial)
            throws IOException {
        target = destination.folder();
        TableFolder local = target.root().isLocal() ? target : new TableFolder(Location.of(LocalDisk.newFolder()));
        Location folder = local.partition(partition);
        long segment = destination.segment();
        CarbonSetup.apply();
        folder.createFolders();
        ThreadLocalSessionInfo.setConfigurationToCurrentThread(HadoopSettings.current());
        columns = table.columns().toArray(Column[]::new);
        dates = positions(table, column -> column.type() instanceof DateType);
        dimensions = positions(
                table, column -> !(column.type() instanceof DateType) && CarbonSchema.isDimension(table, column));
        measures = positions(table, column -> !CarbonSchema.isDimension(table, column));
        sideFiles = new SideFiles.Builder(sideKinds, table.columns(), FILE_ROWS);

        long time = destination.stamp();
        model = model(table, folder, segment, new CarbonDataFileAttributes(serial, time));
        model.setBucketId(bucket);
        String name = CarbonTablePath.getCarbonDataFileName(
                0, String.valueOf(serial), bucket, 0, String.valueOf(time), String.valueOf(segment), COMPRESSOR);
        Seal unknown = Seal.unchecked(0);
        file = new DataFile(local, name, segment, partition, bucket, 0, unknown, unknown, List.of());
        writer = new CarbonFactDataWriterImplV3(model);
        writer.initializeWriter();
    }

    private static int[] positions(TableDefinition table, java.util.function.Predicate<Column> kind) {
        return CarbonSchema.inFileOrder(table).stream()
                .filter(kind)
                .mapToInt(column -> table.positionOf(column.id()))
                .toArray();
    }

    private static CarbonFactDataHandlerModel model(
            TableDefinition table, Location folder, long segment, CarbonDataFileAttributes attributes) {
        CarbonTable carbon = CarbonSchema.forWriting(table, folder);
        CarbonLoadModel load = new CarbonLoadModel();
        load.setDatabaseName(table.name().database());
        load.setSegmentId(String.valueOf(segment));
        load.setTaskNo(attributes.getTaskId());
        load.setColumnCompressor(COMPRESSOR);
        CarbonFactDataHandlerModel model = CarbonFactDataHandlerModel.getCarbonFactDataHandlerModel(
                load,
                carbon,
                new SegmentProperties(carbon.getTableInfo().getFactTable().getListOfColumns()),
                table.name().table(),
                new String[] {folder.toString()},
                folder.toString());
        model.setCarbonDataFileAttributes(attributes);
        return model;
    }

    /** Adds a row that starts with the table's columns, in their stored types. */
    public void write(InternalRow row) throws IOException {
        if (page.size() == PAGE_ROWS || pageBytes >= PAGE_BYTES) {
            writePage(false);
        }
        int[] days = new int[dates.length];
        for (int i = 0; i < dates.length; i++) {
            days[i] = CarbonValues.date(columns[dates[i]], row.get(dates[i], DataTypes.DateType));
        }
        page.add(WriteStepRowUtil.fromColumnCategory(days, values(row, dimensions), values(row, measures)));
        pageBytes += (long) Long.BYTES * columns.length;
        sideFiles.add(row);
        rows++;
    }

    private @Nullable Object[] values(InternalRow row, int[] positions) {
        @Nullable Object[] values = new Object[positions.length];
        for (int i = 0; i < positions.length; i++) {
            Column column = columns[positions[i]];
            values[i] = CarbonValues.other(column, row.get(positions[i], column.storedType()));
            if (values[i] instanceof byte[] text) {
                pageBytes += text.length;
            }
        }
        return values;
    }

    public boolean isFull() {
        return rows >= FILE_ROWS || fileBytes >= FILE_BYTES;
    }

    private void writePage(boolean isLast) throws IOException {
        try {
            TablePage encoded = TablePages.create(model, page.size());
            try {
                for (int i = 0; i < page.size(); i++) {
                    encoded.addRow(i, page.get(i));
                }
                TablePages.encode(encoded);
                encoded.setIsLastPage(isLast);
                fileBytes += encoded.getEncodedTablePage().getEncodedSize();
                writer.writeTablePage(encoded);
            } finally {
                TablePages.free(encoded);
            }
        } catch (ReflectiveOperationException e) {
            throw new IOException("Cannot encode a page of " + file, e);
        }
        pageBytes = 0;
        page.clear();
    }

    /** Completes the file, which must have a row, and forces it to disk. */
    public DataFile finish() throws IOException {
        writePage(true);
        writer.writeFooter();
        closeWriter();
        byte[] indexBytes = file.indexPath().read();
        long bytes = file.path().status().size();
        if (!isWhole(indexBytes, bytes)) {
            throw new IOException("Cannot write all of " + file + "; is the disk full?");
        }
        file.path().sync();
        file.indexPath().sync();
        DataFile written = file.withContents(
                rows, Seal.unchecked(bytes), Checksums.of(indexBytes).seal());
        DataFile complete = sideFiles.writeBeside(CheckedReader.seal(written, Checksums.of(file.path(), bytes), 0), 0);
        DataFile stored = isStaged() ? send(complete) : complete;
        isFinished = true;
        return stored;
    }

    private boolean isStaged() {
        return !file.folder().equals(target);
    }

    private DataFile send(DataFile staged) throws IOException {
        DataFile sent = staged.copiedTo(target);
        Location folder = target.partition(sent.partition());
        folder.prepareFolder();
        try {
            SideBySide.run(staged.paths(), SENT_AT_ONCE, path -> path.copyTo(folder.resolve(path.name())));
        } catch (IOException | RuntimeException e) {
            // The sweep after a failed write deletes the others, and one try is enough on storage that has gone.
            sent.path().deleteFileQuietly();
            throw e;
        }
        return sent;
    }

    /** CarbonData only logs a failure to flush, as on a full disk. */
    private boolean isWhole(byte[] indexBytes, long bytes) throws IOException {
        FileIndex index = FileIndex.parse(indexBytes, file);
        return index.rows() == rows && index.bytes() == bytes;
    }

    private void closeWriter() {
        if (!isClosed) {
            isClosed = true;
            writer.closeWriter();
        }
    }

    /** Deletes a file that was not finished. */
    @Override
    public void close() {
        try {
            closeWriter();
        } finally {
            if (isStaged()) {
                file.folder().root().deleteQuietly();
            } else if (!isFinished) {
                file.paths().forEach(Location::deleteQuietly);
            }
        }
    }
}

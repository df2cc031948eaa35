package io.carbide.store.file;

import io.carbide.engine.internals.TablePages;
import io.carbide.engine.patch.CarbonSetup;
import io.carbide.state.storage.HadoopSettings;
import io.carbide.state.storage.Location;
import io.carbide.store.remote.LocalDisk;
import io.carbide.store.remote.SideBySide;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Seal;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableFolder;
import java.io.IOException;
import java.util.List;
import org.apache.carbondata.core.datastore.block.SegmentProperties;
import org.apache.carbondata.core.datastore.page.EncodedTablePage;
import org.apache.carbondata.core.metadata.schema.table.CarbonTable;
import org.apache.carbondata.core.util.ThreadLocalSessionInfo;
import org.apache.carbondata.core.util.path.CarbonTablePath;
import org.apache.carbondata.processing.loading.model.CarbonLoadModel;
import org.apache.carbondata.processing.store.CarbonDataFileAttributes;
import org.apache.carbondata.processing.store.CarbonFactDataHandlerModel;
import org.apache.carbondata.processing.store.TablePage;
import org.apache.carbondata.processing.store.writer.v3.CarbonFactDataWriterImplV3;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Writes one CarbonData file with its index and side files, on the caller's thread. It drives CarbonData's page encoders
 * and file writer directly: their surrounding load pipeline alters values and can stall.
 *
 * <p>Files for remote storage are made on the local disk and then sent. CarbonData would ask HDFS for blocks of 4 GB, and
 * would complete the upload of a file that had failed.
 */
public final class DataFileWriter implements AutoCloseable {
    /** A lookup decodes one page of each column, and a scan pays a little for each page. */
    public static final int PAGE_ROWS = 1024;

    /** Bounds the memory in which a row index is built. */
    public static final long FILE_ROWS = 4L << 20;
    /** On disk. Far below the block size, at which CarbonData would begin a second file. */
    public static final long FILE_BYTES = 512L << 20;

    private static final int SENT_AT_ONCE = 8;
    static final String COMPRESSOR = "snappy";

    private final TableFolder target;
    private final DataFile file;
    private final CarbonFactDataWriterImplV3 writer;
    private final SideFiles.Builder sideFiles;
    private final PageWriter page;
    private final TablePage carrier;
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
        sideFiles = new SideFiles.Builder(sideKinds, table.columns(), FILE_ROWS);

        long time = destination.stamp();
        CarbonFactDataHandlerModel model = model(table, folder, segment, new CarbonDataFileAttributes(serial, time));
        model.setBucketId(bucket);
        page = new PageWriter(table, model);
        carrier = TablePages.newCarrier(model);
        String name = CarbonTablePath.getCarbonDataFileName(
                0, String.valueOf(serial), bucket, 0, String.valueOf(time), String.valueOf(segment), COMPRESSOR);
        Seal unknown = Seal.unchecked(0);
        file = new DataFile(local, name, segment, partition, bucket, 0, unknown, unknown, List.of());
        writer = new CarbonFactDataWriterImplV3(model);
        writer.initializeWriter();
    }

    static CarbonFactDataHandlerModel model(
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
        if (page.isFull()) {
            writePage(false);
        }
        page.add(row);
        sideFiles.add(row);
        rows++;
    }

    public boolean isFull() {
        return rows >= FILE_ROWS || fileBytes >= FILE_BYTES;
    }

    private void writePage(boolean isLast) throws IOException {
        EncodedTablePage encoded = page.encode();
        fileBytes += encoded.getEncodedSize();
        TablePages.fill(carrier, encoded);
        carrier.setIsLastPage(isLast);
        writer.writeTablePage(carrier);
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

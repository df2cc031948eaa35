package io.carbide.ingest.carbon;

import io.carbide.ingest.file.InputFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.carbondata.core.metadata.ColumnarFormatVersion;
import org.apache.carbondata.core.reader.CarbonIndexFileReader;
import org.apache.carbondata.core.reader.ThriftReader;
import org.apache.carbondata.core.util.path.CarbonTablePath;
import org.apache.carbondata.format.BlockIndex;
import org.apache.carbondata.format.MergedBlockIndex;
import org.apache.carbondata.format.MergedBlockIndexHeader;
import org.apache.commons.lang3.StringUtils;
import org.apache.thrift.TBaseHelper;

/** Reads the indexes that a segment has in one folder, merged or not, for the data files that they name. */
final class StockIndexes {
    /** An index has an entry for each blocklet. A data file that two indexes name counts once. */
    private final Map<String, List<BlockIndex>> blocklets = new TreeMap<>();

    private final Set<String> merged = new HashSet<>();

    private StockIndexes() {}

    /** By the name of each data file, its blocklets. */
    static Map<String, List<BlockIndex>> read(Collection<String> names, Function<String, InputFile> files) {
        StockIndexes indexes = new StockIndexes();
        for (String name : names) {
            if (name.endsWith(CarbonTablePath.MERGE_INDEX_FILE_EXT)) {
                indexes.addMerged(files.apply(name));
            }
        }
        for (String name : names) {
            // A segment may go on naming an index that has been merged and deleted.
            if (!name.endsWith(CarbonTablePath.MERGE_INDEX_FILE_EXT) && !indexes.merged.contains(name)) {
                indexes.blocklets.putAll(Refusals.parse(files.apply(name), StockIndexes::parse));
            }
        }
        return indexes.blocklets;
    }

    private void addMerged(InputFile file) {
        blocklets.putAll(Refusals.parse(file, bytes -> {
            ThriftReader reader = new ThriftReader(bytes);
            merged.addAll(((MergedBlockIndexHeader) reader.read(MergedBlockIndexHeader::new)).getFile_names());
            Map<String, List<BlockIndex>> all = new HashMap<>();
            for (ByteBuffer index : ((MergedBlockIndex) reader.read(MergedBlockIndex::new)).getFileData()) {
                all.putAll(parse(TBaseHelper.byteBufferToByteArray(index)));
            }
            return all;
        }));
    }

    private static Map<String, List<BlockIndex>> parse(byte[] index) throws IOException {
        CarbonIndexFileReader reader = new CarbonIndexFileReader();
        reader.openThriftReader(index);
        boolean isCurrent = reader.readIndexHeader().getVersion() == ColumnarFormatVersion.V3.number();
        Map<String, List<BlockIndex>> files = new HashMap<>();
        while (reader.hasNext()) {
            BlockIndex blocklet = reader.readBlockIndexInfo();
            String name = StringUtils.substringAfterLast("/" + blocklet.getFile_name(), "/");
            if (!isCurrent || !blocklet.isSetBlocklet_info()) {
                throw Refusals.tooOld(name);
            }
            // The bounds are most of an entry, and every row is read anyway.
            blocklet.unsetBlock_index();
            files.computeIfAbsent(name, key -> new ArrayList<>()).add(blocklet);
        }
        return files;
    }
}

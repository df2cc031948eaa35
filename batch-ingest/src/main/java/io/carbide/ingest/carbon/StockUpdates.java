package io.carbide.ingest.carbon;

import com.google.common.base.Strings;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.carbide.ingest.file.InputFile;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.carbondata.core.constants.CarbonCommonConstants;
import org.apache.carbondata.core.mutate.CarbonUpdateUtil;
import org.apache.carbondata.core.mutate.SegmentUpdateDetails;
import org.apache.carbondata.core.mutate.UpdateVO;
import org.apache.carbondata.core.statusmanager.LoadMetadataDetails;
import org.apache.carbondata.core.statusmanager.SegmentUpdateStatusManager;
import org.apache.carbondata.core.util.path.CarbonTablePath;
import org.jspecify.annotations.Nullable;

/** What the committed UPDATEs and DELETEs of a stock table have done to its data files. */
final class StockUpdates {
    private static final String DELTA = CarbonCommonConstants.DELETE_DELTA_FILE_EXT;

    /** By segment, and by a data file's name up to its stamp. */
    private final Table<String, String, SegmentUpdateDetails> changes = HashBasedTable.create();

    /** The list of changes, if it is named but is not there. */
    private final @Nullable String absent;

    /** @param first the first entry of the table's status, which names the list for all */
    StockUpdates(StockFolder folder, LoadMetadataDetails first) {
        String name = Strings.nullToEmpty(first.getUpdateStatusFileName());
        // An overwrite leaves a bare number here.
        boolean isNamed = name.startsWith(CarbonCommonConstants.TABLEUPDATESTATUS_FILENAME);
        InputFile list = isNamed ? folder.filesIn(StockFolder.METADATA).get(name) : null;
        this.absent = isNamed && list == null ? folder.name() + "/" + StockFolder.METADATA + "/" + name : null;
        if (list != null) {
            for (SegmentUpdateDetails change : Refusals.parseJson(list, SegmentUpdateDetails[].class)) {
                changes.put(change.getSegmentName(), change.getBlockName(), change);
            }
        }
    }

    /** False for a file whose rows are all deleted, and for one that an UPDATE wrote and did not commit. */
    boolean isLive(LoadMetadataDetails segment, String dataFile) {
        SegmentUpdateDetails change = changes.get(segment.getLoadName(), CarbonUpdateUtil.getBlockName(dataFile));
        if (change != null && CarbonUpdateUtil.isBlockInvalid(change.getSegmentStatus())) {
            return false;
        }
        // The files of CarbonData's SDK belong to no segment.
        if (changes.isEmpty()
                || CarbonTablePath.DataFileUtil.getSegmentNo(dataFile).equals("null")) {
            return true;
        }
        // Before version 2.2, an UPDATE put its rows into the segment of the old ones.
        long stamp = Long.parseLong(CarbonTablePath.DataFileUtil.getTimeStampFromFileName(dataFile));
        UpdateVO times = SegmentUpdateStatusManager.getInvalidTimestampRange(segment);
        return stamp <= times.getFactTimestamp()
                || (times.getUpdateDeltaStartTimestamp() != null
                        && stamp >= times.getUpdateDeltaStartTimestamp()
                        && stamp <= times.getLatestUpdateTimestamp());
    }

    /** @param beside the names of the files in the data file's folder */
    List<String> deltasOf(LoadMetadataDetails segment, String dataFile, Set<String> beside) {
        String block = CarbonUpdateUtil.getBlockName(dataFile);
        Stream<String> present = beside.stream().filter(name -> name.startsWith(block + "-") && name.endsWith(DELTA));
        // An UPDATE that changes no row names a list and writes none.
        if (absent != null && present.findAny().isPresent()) {
            throw Refusals.missing(absent);
        }
        SegmentUpdateDetails change = changes.get(segment.getLoadName(), block);
        if (change == null || change.getDeleteDeltaStartTimeAsLong() == 0) {
            return List.of();
        }
        long first = change.getDeleteDeltaStartTimeAsLong();
        long last = change.getDeleteDeltaEndTimeAsLong();
        Set<String> stamps = first == last ? Set.of(String.valueOf(first)) : change.getDeltaFileStamps();
        if (stamps == null || stamps.isEmpty()) {
            throw Refusals.tooOld("The list of the deleted rows of " + dataFile);
        }
        return stamps.stream()
                .sorted()
                .map(stamp -> block + "-" + stamp + DELTA)
                .toList();
    }
}

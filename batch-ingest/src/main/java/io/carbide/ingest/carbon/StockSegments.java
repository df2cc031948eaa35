package io.carbide.ingest.carbon;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.carbide.ingest.file.InputFile;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.carbondata.core.metadata.SegmentFileStore.FolderDetails;
import org.apache.carbondata.core.metadata.SegmentFileStore.SegmentFile;
import org.apache.carbondata.core.statusmanager.FileFormat;
import org.apache.carbondata.core.statusmanager.LoadMetadataDetails;
import org.apache.carbondata.core.statusmanager.SegmentStatus;
import org.apache.carbondata.core.util.path.CarbonTablePath;
import org.apache.carbondata.format.BlockIndex;
import org.apache.commons.lang3.StringUtils;

/**
 * Follows a stock table's status to its committed segments, and those to their data files. CarbonData's own planning
 * passes over a missing list or index in silence, and follows any path that it finds.
 */
final class StockSegments {
    private static final String SEGMENTS = StockFolder.METADATA + "/segments";
    private static final Set<SegmentStatus> COMMITTED = EnumSet.of(
            SegmentStatus.SUCCESS,
            SegmentStatus.LOAD_PARTIAL_SUCCESS,
            SegmentStatus.MARKED_FOR_UPDATE,
            SegmentStatus.STREAMING,
            SegmentStatus.STREAMING_FINISH);

    private final StockFolder folder;
    private final StockUpdates updates;
    private final Runnable stopIfAsked;

    private StockSegments(StockFolder folder, StockUpdates updates, Runnable stopIfAsked) {
        this.folder = folder;
        this.updates = updates;
        this.stopIfAsked = stopIfAsked;
    }

    static List<StockFile> liveFiles(StockFolder folder, Runnable stopIfAsked, Consumer<String> warnings) {
        List<LoadMetadataDetails> status = statusOf(folder);
        if (status.isEmpty()) {
            return List.of();
        }
        StockSegments segments = new StockSegments(folder, new StockUpdates(folder, status.get(0)), stopIfAsked);
        List<StockFile> files = new ArrayList<>();
        for (LoadMetadataDetails segment : status) {
            SegmentStatus state = segment.getSegmentStatus();
            if (state == null) {
                throw ErrorCode.INVALID_FILE.error("%s has an unknown status", segments.nameOf(segment));
            } else if (COMMITTED.contains(state)) {
                files.addAll(segments.filesOf(segment));
            } else if (state == SegmentStatus.INSERT_IN_PROGRESS
                    || state == SegmentStatus.INSERT_OVERWRITE_IN_PROGRESS) {
                warnings.accept(segments.nameOf(segment) + " is left out, since its write has not committed");
            }
        }
        return files;
    }

    /** A table that has never been written has no status. But CarbonData also deletes it for a moment in each commit. */
    private static List<LoadMetadataDetails> statusOf(StockFolder folder) {
        boolean wasWritten = folder.filesIn(StockFolder.METADATA).keySet().stream()
                        .anyMatch(name -> name.startsWith(CarbonTablePath.TABLE_STATUS_FILE))
                || !folder.filesIn(SEGMENTS).isEmpty();
        return wasWritten
                ? List.of(Refusals.parseJson(
                        folder.require(StockFolder.METADATA, CarbonTablePath.TABLE_STATUS_FILE),
                        LoadMetadataDetails[].class))
                : List.of();
    }

    private String nameOf(LoadMetadataDetails segment) {
        return "Segment " + segment.getLoadName() + " of " + folder.name();
    }

    private List<StockFile> filesOf(LoadMetadataDetails segment) {
        checkFormat(segment);
        if (Strings.isNullOrEmpty(segment.getSegmentFile())) {
            if ("0".equals(segment.getDataSize())) {
                return List.of();
            }
            throw Refusals.tooOld(nameOf(segment));
        }
        InputFile list = folder.require(SEGMENTS, segment.getSegmentFile());
        try {
            Map<String, FolderDetails> places =
                    new TreeMap<>(Refusals.parseJson(list, SegmentFile.class).getLocationMap());
            List<StockFile> files = new ArrayList<>();
            places.forEach((place, details) -> {
                stopIfAsked.run();
                // A dropped or overwritten partition stays in the list, under another status.
                if (details.getStatus().equals(SegmentStatus.SUCCESS.getMessage())) {
                    files.addAll(filesOf(segment, place, details, places.keySet()));
                }
            });
            return files;
        } catch (RuntimeException e) {
            throw Refusals.unreadable(list, e);
        }
    }

    private void checkFormat(LoadMetadataDetails segment) {
        if (segment.getFileFormat().equals(FileFormat.ROW_V1)) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "%s holds a stream's rows. Have stock CarbonData convert them first, with ALTER TABLE ... COMPACT 'close_streaming'",
                    nameOf(segment));
        }
        if (!segment.isCarbonFormat()) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "%s is the folder %s of %s files. With stock CarbonData, copy all rows to a new table, and load that",
                    nameOf(segment), segment.getPath(), segment.getFileFormat());
        }
    }

    private List<StockFile> filesOf(
            LoadMetadataDetails segment, String place, FolderDetails details, Set<String> allPlaces) {
        List<String> indexes = Stream.concat(
                        Stream.ofNullable(details.getMergeFileName()),
                        Stream.ofNullable(details.getFiles()).flatMap(Set::stream))
                .toList();
        if (indexes.isEmpty()) {
            return List.of();
        }
        Map<String, InputFile> beside = details.isRelative()
                ? folder.filesIn(StringUtils.strip(place, "/"))
                : findElsewhere(segment, place, indexes.get(0), allPlaces);
        String shown = StringUtils.stripEnd(
                details.isRelative() ? folder.name() + "/" + StringUtils.stripStart(place, "/") : place, "/");
        Function<String, InputFile> required =
                name -> Optional.ofNullable(beside.get(name)).orElseThrow(() -> Refusals.missing(shown + "/" + name));
        List<StockFile> files = new ArrayList<>();
        StockIndexes.read(indexes, required).forEach((name, blocklets) -> {
            if (updates.isLive(segment, name)) {
                files.add(describe(
                        required.apply(name),
                        blocklets,
                        updates.deltasOf(segment, name, beside.keySet()).stream()
                                .map(required)
                                .toList()));
            }
        });
        return files;
    }

    /** A folder that is named in full is where it was, or else has moved with the table and kept its last names. */
    private Map<String, InputFile> findElsewhere(
            LoadMetadataDetails segment, String location, String index, Set<String> allPlaces) {
        List<String> names = Splitter.on('/').omitEmptyStrings().splitToList(location);
        Stream<Supplier<Map<String, InputFile>>> inside = IntStream.range(0, names.size())
                .mapToObj(from -> String.join("/", names.subList(from, names.size())))
                // The partitions of one segment have indexes of the same name.
                .filter(path -> !allPlaces.contains("/" + path) && !allPlaces.contains(path))
                .map(path -> () -> folder.filesIn(path));
        return Stream.concat(Stream.<Supplier<Map<String, InputFile>>>of(() -> folder.filesAt(location)), inside)
                .map(Supplier::get)
                .filter(files -> files.containsKey(index))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID_FILE.error(
                        "%s has files in %s, where this load cannot read them. Use --server-path with that folder allowed too, or copy it into the table's folder",
                        nameOf(segment), location));
    }

    private static StockFile describe(InputFile data, List<BlockIndex> blocklets, List<InputFile> deltas) {
        BlockIndex first = blocklets.get(0);
        if (first.isSetFile_size() && first.getFile_size() != data.size()) {
            throw ErrorCode.INVALID_FILE.error(
                    "%s is damaged: it has %,d bytes, and its index says %,d",
                    data.name(), data.size(), first.getFile_size());
        }
        return new StockFile(
                data,
                first.getOffset(),
                blocklets.stream()
                        .map(blocklet -> blocklet.getBlocklet_info().getNum_rows())
                        .toList(),
                deltas);
    }
}

package io.carbide.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import io.carbide.store.file.FileIndex;
import io.carbide.store.table.DataFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.carbondata.core.metadata.SegmentFileStore;
import org.apache.carbondata.core.statusmanager.LoadMetadataDetails;
import org.apache.carbondata.core.statusmanager.SegmentStatus;
import org.apache.carbondata.core.util.path.CarbonTablePath;

/**
 * The contents of CarbonData's {@code tablestatus}: one entry for each segment, naming the segment file that lists its
 * data files. A commit's new files form one segment, numbered by the commit's version.
 */
final class TableStatus {
    static final TableStatus EMPTY = new TableStatus(new TreeMap<>());

    private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

    private final SortedMap<Long, LoadMetadataDetails> segments;

    private TableStatus(SortedMap<Long, LoadMetadataDetails> segments) {
        this.segments = segments;
    }

    static TableStatus parse(byte[] bytes) {
        SortedMap<Long, LoadMetadataDetails> segments = new TreeMap<>();
        for (LoadMetadataDetails entry : GSON.fromJson(new String(bytes, UTF_8), LoadMetadataDetails[].class)) {
            segments.put(Long.valueOf(entry.getLoadName()), entry);
        }
        return new TableStatus(segments);
    }

    byte[] toBytes() {
        return GSON.toJson(segments.values()).getBytes(UTF_8);
    }

    static String checksumOf(byte[] status) {
        return Hashing.sha256().hashBytes(status).toString();
    }

    /** Writes new segment files for the changed segments, and gives the status that will refer to them. */
    TableStatus after(long version, Set<Long> changed, List<DataFile> files, TableFolder folder) throws IOException {
        SortedMap<Long, LoadMetadataDetails> next = new TreeMap<>(segments);
        next.keySet().removeAll(changed);
        long latest = segments.values().stream()
                .mapToLong(LoadMetadataDetails::getLoadEndTime)
                .max()
                .orElse(0);
        // Stock readers cache segment files by name, so a name is never used twice.
        long time = Math.max(latest + 1, System.currentTimeMillis());
        Map<Long, List<DataFile>> contents = files.stream()
                .filter(file -> changed.contains(file.segment()))
                .collect(Collectors.groupingBy(DataFile::segment));
        for (Map.Entry<Long, List<DataFile>> segment : contents.entrySet()) {
            LoadMetadataDetails entry = new LoadMetadataDetails();
            entry.setLoadName(segment.getKey().toString());
            entry.setSegmentStatus(SegmentStatus.SUCCESS);
            entry.setLoadStartTime(time);
            entry.setLoadEndTime(time);
            entry.setDataSize(String.valueOf(
                    segment.getValue().stream().mapToLong(DataFile::bytes).sum()));
            entry.setIndexSize("0");
            entry.setExtraInfo("carbide:" + version);
            entry.setSegmentFile(segment.getKey() + "_" + time + CarbonTablePath.SEGMENT_EXT);
            folder.segments().resolve(entry.getSegmentFile()).replace(segmentFile(segment.getValue()));
            next.put(segment.getKey(), entry);
        }
        return new TableStatus(next);
    }

    /** Writes this status and its segment files anew, since a later commit may have deleted the table's own. */
    void writeTo(TableFolder folder, List<DataFile> files) throws IOException {
        Map<Long, List<DataFile>> contents = files.stream().collect(Collectors.groupingBy(DataFile::segment));
        folder.segments().createFolders();
        for (Map.Entry<Long, LoadMetadataDetails> segment : segments.entrySet()) {
            folder.segments()
                    .resolve(segment.getValue().getSegmentFile())
                    .write(new ByteArrayInputStream(segmentFile(contents.getOrDefault(segment.getKey(), List.of()))));
        }
        folder.segments().sync();
        folder.status().replace(toBytes());
    }

    private static byte[] segmentFile(List<DataFile> files) {
        SegmentFileStore.SegmentFile segment = new SegmentFileStore.SegmentFile();
        for (DataFile file : files) {
            String partition = TableFolder.partitionName(file.partition());
            SegmentFileStore.FolderDetails details = segment.getLocationMap()
                    .computeIfAbsent("/" + partition, key -> new SegmentFileStore.FolderDetails());
            details.setRelative(true);
            details.setStatus(SegmentStatus.SUCCESS.getMessage());
            details.setPartitions(List.of(partition));
            details.getFiles().add(file.indexPath().name());
        }
        return GSON.toJson(segment).getBytes(UTF_8);
    }

    List<DataFile> readFiles(TableFolder folder) throws IOException {
        List<DataFile> files = new ArrayList<>();
        for (Map.Entry<Long, LoadMetadataDetails> entry : segments.entrySet()) {
            SegmentFileStore.SegmentFile segment = GSON.fromJson(
                    folder.segments().resolve(entry.getValue().getSegmentFile()).readText(),
                    SegmentFileStore.SegmentFile.class);
            for (SegmentFileStore.FolderDetails details : new TreeMap<>(segment.getLocationMap()).values()) {
                long partition = TableFolder.partitionOf(details.getPartitions().get(0));
                for (String index : new TreeSet<>(details.getFiles())) {
                    files.add(FileIndex.read(folder.partition(partition).resolve(index))
                            .toDataFile(entry.getKey(), partition));
                }
            }
        }
        return files;
    }

    Set<String> segmentFiles() {
        return segments.values().stream()
                .map(LoadMetadataDetails::getSegmentFile)
                .collect(Collectors.toSet());
    }
}

package io.carbide.store.export;

import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.carbide.state.storage.Location;
import io.carbide.store.file.FileCache;
import io.carbide.store.file.FileIndex;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Marks;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The deltas that together hold the marks of one data file, oldest and largest first. New marks go into a new delta, which
 * takes in the last ones while they are not much larger. So there are few, and a mark is seldom written again.
 *
 * @param count of the marks. Within a segment they only grow, so the same count means the same marks
 */
record BlockDeltas(String fileName, long segment, long count, List<Part> parts) {
    /** @param rows none if an earlier server wrote it, so that the next change replaces it */
    record Part(DeleteDelta delta, String checksum, Marks rows) {}

    BlockDeltas {
        parts = List.copyOf(parts);
    }

    static BlockDeltas noneFor(DataFile file) {
        return new BlockDeltas(file.name(), file.segment(), 0, List.of());
    }

    boolean shows(DataFile file) {
        return segment == file.segment() && count == file.marks().count();
    }

    /** Writes the one delta that brings these up to the file's marks. */
    BlockDeltas extendedTo(DataFile file, long time, FileCache cache) throws IOException {
        List<Part> kept = new ArrayList<>(segment == file.segment() ? parts : List.of());
        while (!kept.isEmpty()
                && kept.get(kept.size() - 1).rows().count() < 2 * (file.marks().count() - rowsIn(kept))) {
            kept.remove(kept.size() - 1);
        }
        Marks rows =
                file.marks().minus(Marks.unionOf(kept.stream().map(Part::rows).toList()));
        DeleteDelta delta = new DeleteDelta(DeleteDelta.blockOf(fileName), time);
        byte[] contents = delta.contents(rows, FileIndex.of(file, cache));
        // An export that failed may have left it.
        delta.beside(file).deleteFile();
        delta.beside(file).write(new ByteArrayInputStream(contents));
        kept.add(new Part(delta, checksumOf(contents), rows));
        return new BlockDeltas(fileName, file.segment(), file.marks().count(), kept);
    }

    private static long rowsIn(List<Part> some) {
        return some.stream().mapToLong(part -> part.rows().count()).sum();
    }

    private static String checksumOf(byte[] contents) {
        return Hashing.crc32c().hashBytes(contents).toString();
    }

    /** What is wrong with each delta. */
    Map<Location, String> flaws(DataFile file) throws IOException {
        Map<Location, String> flaws = new LinkedHashMap<>();
        for (Part part : parts) {
            Location path = part.delta().beside(file);
            if (!path.exists()) {
                flaws.put(path, "is missing");
            } else if (!checksumOf(path.read()).equals(part.checksum())) {
                flaws.put(path, "is not as it was written");
            }
        }
        return flaws;
    }

    /** CarbonData's {@code SegmentUpdateDetails}, with the checksums as one more field, which it ignores. */
    JsonObject toJson() {
        JsonArray times = new JsonArray();
        JsonArray checksums = new JsonArray();
        for (Part part : parts) {
            times.add(String.valueOf(part.delta().time()));
            checksums.add(part.checksum());
        }
        JsonObject json = new JsonObject();
        json.addProperty("segmentName", String.valueOf(segment));
        json.addProperty("blockName", DeleteDelta.blockOf(fileName));
        json.addProperty("actualBlockName", fileName);
        json.addProperty("deletedRowsInBlock", String.valueOf(count));
        json.add("deleteDeltaStartTimestamp", times.get(0));
        json.add("deleteDeltaEndTimestamp", times.get(times.size() - 1));
        json.add("deltaFileStamps", times);
        json.add("checksums", checksums);
        return json;
    }

    static BlockDeltas fromJson(JsonElement element) {
        JsonObject json = element.getAsJsonObject();
        String fileName = json.get("actualBlockName").getAsString();
        List<Part> parts = Streams.zip(
                        Streams.stream(json.getAsJsonArray("deltaFileStamps")),
                        Streams.stream(json.getAsJsonArray("checksums")),
                        (time, checksum) -> new Part(
                                new DeleteDelta(DeleteDelta.blockOf(fileName), time.getAsLong()),
                                checksum.getAsString(),
                                Marks.NONE))
                .toList();
        return new BlockDeltas(
                fileName,
                json.get("segmentName").getAsLong(),
                json.get("deletedRowsInBlock").getAsLong(),
                parts);
    }
}

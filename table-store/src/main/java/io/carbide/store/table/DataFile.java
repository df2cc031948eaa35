package io.carbide.store.table;

import io.carbide.state.storage.Location;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * One CarbonData file, which never changes. It holds rows of one partition and one bucket, in sort order. Its CarbonData
 * index and its side files lie beside it and go when it goes. Two values are equal if they stand for the same file,
 * whatever each knows of it.
 *
 * @param segment the version of the table that added it
 * @param partition the physical id, which is the value of the hidden partition column
 * @param rows all that it holds, marked or not
 * @param marks the rows that are deleted in this version of the table. Its index and side files still cover them
 */
public record DataFile(
        TableFolder folder,
        String name,
        long segment,
        long partition,
        int bucket,
        long rows,
        Seal data,
        Seal index,
        List<SideFile> sides,
        Marks marks)
        implements Serializable {
    private static final String PREFIX = "part-0-";

    public DataFile {
        sides = List.copyOf(sides);
    }

    /** One that has no marks. */
    public DataFile(
            TableFolder folder,
            String name,
            long segment,
            long partition,
            int bucket,
            long rows,
            Seal data,
            Seal index,
            List<SideFile> sides) {
        this(folder, name, segment, partition, bucket, rows, data, index, sides, Marks.NONE);
    }

    /** The rows that a reader sees. */
    public long liveRows() {
        return rows - marks.count();
    }

    public DataFile withMarks(Marks all) {
        return new DataFile(folder, name, segment, partition, bucket, rows, data, index, sides, all);
    }

    public long bytes() {
        return data.bytes();
    }

    public Location path() {
        return folder.partition(partition).resolve(name);
    }

    public Location indexPath() {
        return beside("carbonindex");
    }

    public Location sidePath(String kind, long stamp) {
        return beside(stamp == 0 ? kind : stamp + "." + kind);
    }

    public Location pathOf(SideFile side) {
        return sidePath(side.kind(), side.stamp());
    }

    private Location beside(String ending) {
        return folder.partition(partition).resolve(stemOf(name) + "." + ending);
    }

    /** The data file, its index and its side files. */
    public List<Location> paths() {
        return Stream.concat(Stream.of(path(), indexPath()), sides.stream().map(this::pathOf))
                .toList();
    }

    /** The part of the name that a data file, its index and its side files share. */
    public static String stemOf(String fileName) {
        return StringUtils.substringBefore(StringUtils.removeStart(fileName, PREFIX), ".");
    }

    public static String nameWith(String stem) {
        return PREFIX + stem + ".snappy.carbondata";
    }

    public Optional<SideFile> side(String kind) {
        return sides.stream().filter(side -> side.kind().equals(kind)).findAny();
    }

    /** Whether it has its checksums, and so has all that lies beside it. */
    public boolean isSealed() {
        return data.isChecked() && sides.stream().allMatch(side -> side.seal().isChecked());
    }

    public DataFile copiedTo(TableFolder other) {
        return new DataFile(other, name, segment, partition, bucket, rows, data, index, sides, marks);
    }

    public DataFile inSegment(long version) {
        return new DataFile(folder, name, version, partition, bucket, rows, data, index, sides, marks);
    }

    public DataFile withContents(long rowCount, Seal dataSeal, Seal indexSeal) {
        return new DataFile(folder, name, segment, partition, bucket, rowCount, dataSeal, indexSeal, sides, marks);
    }

    /** In place of any other of its kind. */
    public DataFile with(SideFile added) {
        return withSides(
                Stream.concat(sides.stream().filter(side -> !side.kind().equals(added.kind())), Stream.of(added)));
    }

    public DataFile without(Predicate<SideFile> isUnwanted) {
        return withSides(sides.stream().filter(isUnwanted.negate()));
    }

    private DataFile withSides(Stream<SideFile> changed) {
        return new DataFile(folder, name, segment, partition, bucket, rows, data, index, changed.toList(), marks);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DataFile file && name.equals(file.name) && folder.equals(file.folder);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return path().toString();
    }
}

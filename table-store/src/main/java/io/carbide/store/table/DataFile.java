package io.carbide.store.table;

import java.io.Serializable;
import java.nio.file.Path;
import org.apache.commons.lang3.StringUtils;

/**
 * One CarbonData file, which never changes. It holds rows of one partition and one bucket, in sort order. Its CarbonData
 * index and its side files lie beside it and go when it goes.
 *
 * @param segment the version of the table that added it
 * @param partition the physical id, which is the value of the hidden partition column
 */
public record DataFile(String location, long segment, long partition, int bucket, long rows, long bytes)
        implements Serializable {
    private static final String PREFIX = "part-0-";

    public Path path() {
        return Path.of(location);
    }

    public Path indexPath() {
        return indexPathOf(path());
    }

    /** A file of Carbide's own about this one. Its name ends with the suffix. */
    public Path sidePath(String suffix) {
        return sidePathOf(path(), suffix);
    }

    public static Path indexPathOf(Path data) {
        return sidePathOf(data, "carbonindex");
    }

    public static Path sidePathOf(Path data, String suffix) {
        return data.resolveSibling(stemOf(data) + "." + suffix);
    }

    /** The part of the name that a data file, its index and its side files share. */
    public static String stemOf(Path file) {
        return StringUtils.substringBefore(
                StringUtils.removeStart(file.getFileName().toString(), PREFIX), ".");
    }
}

package io.carbide.store.table;

import io.carbide.state.storage.Location;
import java.io.Serializable;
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

    public Location path() {
        return Location.of(location);
    }

    public Location indexPath() {
        return indexPathOf(path());
    }

    /** A file of Carbide's own about this one. Its name ends with the suffix. */
    public Location sidePath(String suffix) {
        return sidePathOf(path(), suffix);
    }

    public static Location indexPathOf(Location data) {
        return sidePathOf(data, "carbonindex");
    }

    public static Location sidePathOf(Location data, String suffix) {
        return data.parent().resolve(stemOf(data) + "." + suffix);
    }

    /** The part of the name that a data file, its index and its side files share. */
    public static String stemOf(Location file) {
        return StringUtils.substringBefore(StringUtils.removeStart(file.name(), PREFIX), ".");
    }
}

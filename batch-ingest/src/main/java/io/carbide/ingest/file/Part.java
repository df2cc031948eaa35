package io.carbide.ingest.file;

import java.io.Serializable;
import java.util.Map;
import org.apache.spark.sql.types.DataType;

/** A run of whole rows of one file, which can be read apart from the rest. */
public interface Part extends Serializable {
    Header header();

    /** Roughly how much there is to read, to share out the work. */
    long bytes();

    Lines open();

    /**
     * Like {@link #open()}, for a reader who wants only some fields. The others may be NULL.
     *
     * @param wanted by position, each with the type that it is to be read as
     */
    default Lines open(Map<Integer, DataType> wanted) {
        return open();
    }
}

package io.carbide.ingest.carbon;

import io.carbide.ingest.file.InputFile;
import java.util.Map;

/**
 * The folder of a table that stock CarbonData wrote. All of its files are found through here, so that no path in the
 * table's metadata can lead to one that the load may not read.
 */
public interface StockFolder {
    String METADATA = "Metadata";
    String SCHEMA = "schema";

    /** What the user calls it. */
    String name();

    /** By name, the files directly in a folder below this one; none if there is no such folder. */
    Map<String, InputFile> filesIn(String relativePath);

    /** The same for a folder that the metadata names in full; none either if the load may not read it. */
    Map<String, InputFile> filesAt(String location);

    default InputFile require(String folder, String file) {
        InputFile found = filesIn(folder).get(file);
        if (found == null) {
            throw Refusals.missing(name() + "/" + folder + "/" + file);
        }
        return found;
    }
}

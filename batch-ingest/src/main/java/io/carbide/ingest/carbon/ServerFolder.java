package io.carbide.ingest.carbon;

import io.carbide.ingest.file.InputFile;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.AllowedFolders;
import io.carbide.state.storage.HadoopSettings;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * A table's folder on storage that the server reads. A folder is listed once, and only after the metadata that names it
 * has been read. So the listing has all that was committed, however many files there are and whatever is being written.
 */
public final class ServerFolder implements StockFolder {
    private final String name;
    private final Path root;
    private final AllowedFolders allowed;
    private final Map<Path, Map<String, InputFile>> listings = new HashMap<>();

    private ServerFolder(String name, Path root, AllowedFolders allowed) {
        this.name = name;
        this.root = root;
        this.allowed = allowed;
    }

    /** Empty unless the path is that of a table's folder, and is allowed. */
    public static Optional<StockFolder> at(String path, AllowedFolders allowed) {
        return allowed.locate(path)
                .map(Path::new)
                .filter(ServerFolder::isFolder)
                .<StockFolder>map(root -> new ServerFolder(StringUtils.stripEnd(path, "/"), root, allowed))
                .filter(folder -> folder.filesIn(METADATA).containsKey(SCHEMA));
    }

    /** HDFS refuses to look below a file. */
    private static boolean isFolder(Path path) {
        try {
            return path.getFileSystem(HadoopSettings.current())
                    .getFileStatus(path)
                    .isDirectory();
        } catch (IOException leftToAnOrdinaryLoad) {
            return false;
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Map<String, InputFile> filesIn(String relativePath) {
        return listed(new Path(root + "/" + relativePath), StringUtils.stripEnd(name + "/" + relativePath, "/"));
    }

    @Override
    public Map<String, InputFile> filesAt(String location) {
        return listed(new Path(root, location), location);
    }

    private Map<String, InputFile> listed(Path folder, String shown) {
        return allowed.holds(folder.toString()) ? listings.computeIfAbsent(folder, key -> list(key, shown)) : Map.of();
    }

    private Map<String, InputFile> list(Path folder, String shown) {
        Map<String, InputFile> files = new HashMap<>();
        try {
            for (FileStatus entry :
                    folder.getFileSystem(HadoopSettings.current()).listStatus(folder)) {
                if (entry.isFile()) {
                    String file = shown + "/" + entry.getPath().getName();
                    URI location = allowed.locateReal(entry.getPath().toUri())
                            .orElseThrow(() -> ErrorCode.INVALID_REQUEST.error(
                                    "Loads may not read %s, which is a link out of the allowed folders", file));
                    files.put(entry.getPath().getName(), new InputFile(file, location, entry.getLen()));
                }
            }
            return files;
        } catch (FileNotFoundException noFolder) {
            return Map.of();
        } catch (IOException e) {
            throw new CarbideException(ErrorCode.INVALID_FILE, "Cannot read " + shown + ": " + e.getMessage(), null, e);
        }
    }
}

package io.carbide.ingest;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.carbide.ingest.carbon.ServerFolder;
import io.carbide.ingest.carbon.StockFolder;
import io.carbide.ingest.file.FolderKey;
import io.carbide.ingest.file.InputFile;
import io.carbide.ingest.file.Limits;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.AllowedFolders;
import io.carbide.state.storage.CopiedFiles;
import io.carbide.state.storage.HadoopSettings;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/**
 * The places on the server's own storage that loads may read. The administrator lists them; with none, no load reads
 * anything but what it uploads.
 *
 * @param closed folders that no file may lie in, even within the allowed ones
 */
public record ServerPaths(AllowedFolders folders, AllowedFolders closed, Use use) {
    /** Each has its own setting. */
    public enum Use {
        LOADS,
        QUERIES
    }

    public static final String SETTING = "load.server-paths";

    public ServerPaths(AllowedFolders folders) {
        this(folders, new AllowedFolders(List.of()), Use.LOADS);
    }

    /** Whether a file in a folder is passed over, as the markers and checksums that jobs leave beside their output are. */
    public static boolean isHidden(String name) {
        return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
    }

    /** Whether a file is the empty one by which some tools mark a folder in S3. */
    public static boolean marksFolder(String name, boolean isEmptyFile) {
        return isEmptyFile && name.endsWith("_$folder$");
    }

    /** The table that stock CarbonData wrote, if the paths are just that of its folder. */
    public Optional<StockFolder> stockTable(List<String> paths) {
        return paths.size() == 1 ? ServerFolder.at(paths.get(0), folders) : Optional.empty();
    }

    /** The files at the paths, and those in and below any that is a folder. */
    public List<InputFile> list(List<String> paths) {
        Map<URI, InputFile> files = new LinkedHashMap<>();
        for (String path : paths) {
            URI location = folders.locate(path).orElseThrow(() -> outside(path));
            int before = files.size();
            try {
                org.apache.hadoop.fs.Path start = new org.apache.hadoop.fs.Path(location);
                FileSystem storage = start.getFileSystem(HadoopSettings.current());
                collect(
                        storage,
                        storage.getFileStatus(start),
                        path,
                        namesOf(path).size(),
                        files);
            } catch (FileNotFoundException e) {
                throw ErrorCode.INVALID_FILE.error("There is no %s on the server", path);
            } catch (IOException e) {
                throw new CarbideException(
                        ErrorCode.INVALID_FILE, "Cannot read " + path + ": " + e.getMessage(), null, e);
            }
            if (files.size() == before) {
                throw ErrorCode.INVALID_FILE.error("%s holds no files to load", path);
            }
        }
        return List.copyOf(files.values());
    }

    private static List<String> namesOf(String path) {
        return Splitter.on('/').omitEmptyStrings().splitToList(path);
    }

    /** @param named how many names the user's own path has */
    private void collect(FileSystem storage, FileStatus found, String name, int named, Map<URI, InputFile> files)
            throws IOException {
        URI location = folders.locateReal(found.getPath().toUri())
                .filter(real -> !closed.holds(new org.apache.hadoop.fs.Path(real).toString()))
                .orElseThrow(() -> outside(name));
        if (found.isFile()) {
            // To open a pipe would wait for its writer, and could not be stopped.
            if ("file".equals(location.getScheme()) && !Files.isRegularFile(Path.of(location))) {
                throw ErrorCode.INVALID_FILE.error("%s is not a regular file", name);
            }
            List<String> names = namesOf(name);
            List<FolderKey> keys = FolderKey.of(FolderKey.foldersOf(names.subList(0, names.size() - 1), named));
            if (files.put(location, new InputFile(name, location, found.getLen(), keys)) != null) {
                throw ErrorCode.INVALID_REQUEST.error("%s is named twice, and would be loaded twice", name);
            }
            Limits.requireFiles(files.size());
            return;
        }
        FileStatus[] entries = storage.listStatus(found.getPath(), entry -> {
            CopiedFiles.refuseUnfinished(name, entry.getName());
            return !isHidden(entry.getName());
        });
        Arrays.sort(entries);
        for (FileStatus entry : entries) {
            if (marksFolder(entry.getPath().getName(), entry.isFile() && entry.getLen() == 0)) {
                continue;
            }
            collect(
                    storage,
                    entry,
                    CharMatcher.is('/').trimTrailingFrom(name) + "/"
                            + entry.getPath().getName(),
                    named,
                    files);
        }
    }

    private CarbideException outside(String path) {
        if (use == Use.QUERIES) {
            return ErrorCode.NOT_ALLOWED.error(
                    "The location %s is not allowed. It leads out of the folders that allow.folders lists, or into the data folder or the warehouse",
                    path);
        }
        return ErrorCode.INVALID_REQUEST.error(
                "Loads may not read %s. The administrator allows folders with %s in the server's configuration; it lists %s",
                path, SETTING, folders.roots().isEmpty() ? "none" : String.join(", ", folders.roots()));
    }
}

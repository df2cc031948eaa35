package io.carbide.ingest;

import com.google.common.base.CharMatcher;
import io.carbide.engine.CarbideException;
import io.carbide.engine.ErrorCode;
import io.carbide.engine.storage.HadoopSettings;
import io.carbide.ingest.file.InputFile;
import io.carbide.ingest.file.Limits;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/**
 * The places on the server's own storage that loads may read. The administrator lists them; with none, no load reads
 * anything but what it uploads.
 *
 * @param roots folders: absolute paths of the server, or URIs of Hadoop file systems such as {@code hdfs://host/landing}
 */
public record ServerPaths(List<String> roots) {
    public static final String SETTING = "load.server-paths";

    public ServerPaths {
        roots = List.copyOf(roots);
    }

    /** The folders that a setting lists. */
    public static ServerPaths of(String setting, List<String> roots) {
        for (String root : roots) {
            if (uriOf(root).isEmpty()) {
                throw ErrorCode.INVALID_SETTING.error(
                        "%s must list absolute paths or URIs, but has '%s'", setting, root);
            }
        }
        return new ServerPaths(roots);
    }

    /** Whether a path, which need not exist yet, lies in one of the folders once symbolic links are followed. */
    public boolean holds(String path) {
        return uriOf(path)
                .map(ServerPaths::realPlaceOf)
                .filter(place -> rootLocations().anyMatch(root -> contains(realPlaceOf(root), place)))
                .isPresent();
    }

    private static URI realPlaceOf(URI location) {
        try {
            return "file".equals(location.getScheme())
                    ? new java.io.File(location.getPath()).getCanonicalFile().toURI()
                    : location;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether a file in a folder is passed over, as the markers and checksums that jobs leave beside their output are. */
    public static boolean isHidden(String name) {
        return name.startsWith(".") || name.startsWith("_");
    }

    /** The files at the paths, and those in and below any that is a folder. */
    public List<InputFile> list(List<String> paths) {
        Map<URI, InputFile> files = new LinkedHashMap<>();
        for (String path : paths) {
            URI location = uriOf(path).filter(this::isInside).orElseThrow(() -> outside(path));
            int before = files.size();
            try {
                org.apache.hadoop.fs.Path start = new org.apache.hadoop.fs.Path(location);
                FileSystem storage = start.getFileSystem(HadoopSettings.current());
                collect(storage, storage.getFileStatus(start), path, files);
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

    private void collect(FileSystem storage, FileStatus found, String name, Map<URI, InputFile> files)
            throws IOException {
        URI location = followLinks(found.getPath().toUri());
        if (!isInside(location) && !isLinkedRoot(location)) {
            throw outside(name);
        }
        if (found.isFile()) {
            if (files.put(location, new InputFile(name, location, found.getLen())) != null) {
                throw ErrorCode.INVALID_REQUEST.error("%s is named twice, and would be loaded twice", name);
            }
            Limits.requireFiles(files.size());
            return;
        }
        FileStatus[] entries = storage.listStatus(found.getPath(), entry -> !isHidden(entry.getName()));
        Arrays.sort(entries);
        for (FileStatus entry : entries) {
            collect(
                    storage,
                    entry,
                    CharMatcher.is('/').trimTrailingFrom(name) + "/"
                            + entry.getPath().getName(),
                    files);
        }
    }

    private static Optional<URI> uriOf(String text) {
        try {
            URI uri = new org.apache.hadoop.fs.Path(text).toUri().normalize();
            if (!uri.getPath().startsWith("/") || (uri.getPath() + "/").contains("/../")) {
                return Optional.empty();
            }
            return Optional.of(
                    uri.getScheme() == null ? new URI("file", uri.getAuthority(), uri.getPath(), null, null) : uri);
        } catch (IllegalArgumentException | URISyntaxException e) {
            return Optional.empty();
        }
    }

    private static URI followLinks(URI location) throws IOException {
        return "file".equals(location.getScheme())
                ? Path.of(location).toRealPath().toUri()
                : location;
    }

    private Stream<URI> rootLocations() {
        return roots.stream().flatMap(root -> uriOf(root).stream());
    }

    private boolean isInside(URI location) {
        return rootLocations().anyMatch(root -> contains(root, location));
    }

    /** A root may itself be reached through a symbolic link. */
    private boolean isLinkedRoot(URI location) throws IOException {
        for (URI root :
                rootLocations().filter(each -> "file".equals(each.getScheme())).toList()) {
            if (Files.exists(Path.of(root)) && contains(followLinks(root), location)) {
                return true;
            }
        }
        return false;
    }

    private static boolean contains(URI root, URI location) {
        return root.getScheme().equals(location.getScheme())
                && Objects.equals(root.getAuthority(), location.getAuthority())
                && (location.getPath() + "/").startsWith(CharMatcher.is('/').trimTrailingFrom(root.getPath()) + "/");
    }

    private CarbideException outside(String path) {
        return ErrorCode.INVALID_REQUEST.error(
                "Loads may not read %s. The administrator allows folders with %s in the server's configuration; it lists %s",
                path, SETTING, roots.isEmpty() ? "none" : String.join(", ", roots));
    }
}

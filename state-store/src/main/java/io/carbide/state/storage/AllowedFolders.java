package io.carbide.state.storage;

import com.google.common.base.CharMatcher;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Folders that the administrator has opened for some use.
 *
 * @param roots absolute paths of the server, or URIs of Hadoop file systems such as {@code hdfs://host/landing}
 */
public record AllowedFolders(List<String> roots) {
    private static final String WITH_KEY = "(?s)\\w+://([^/]*|[^/]*:\\D.*)@.*";

    public AllowedFolders {
        roots = List.copyOf(roots);
    }

    /** The folders that a setting lists. */
    public static AllowedFolders of(String setting, List<String> roots) {
        for (String root : roots) {
            if (root.matches(WITH_KEY)) {
                throw ErrorCode.INVALID_SETTING.error(
                        "%s lists a folder with a user or a key in it. Those belong in settings of their own", setting);
            }
            if (uriOf(root).isEmpty()) {
                throw ErrorCode.INVALID_SETTING.error(
                        "%s must list absolute paths or URIs, but has '%s'", setting, root);
            }
        }
        return new AllowedFolders(roots);
    }

    /** Whether a path, which need not exist yet, lies in one of the folders once symbolic links are followed. */
    public boolean holds(String path) {
        return uriOf(path)
                .map(AllowedFolders::realPlaceOf)
                .filter(place -> rootLocations().anyMatch(root -> contains(realPlaceOf(root), place)))
                .isPresent();
    }

    /** One way to write each path: with no scheme if it is local, and no slash too many. */
    public static String spelling(String path) {
        return spelling(requireUri(path));
    }

    /** The same once symbolic links are followed. */
    public static String realSpelling(String path) {
        return spelling(realPlaceOf(requireUri(path)));
    }

    private static URI requireUri(String path) {
        if (path.matches(WITH_KEY)) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "A path cannot hold a user or a key. Those belong in the server's configuration");
        }
        return uriOf(path)
                .filter(uri ->
                        path.indexOf('\0') < 0 && !("file".equals(uri.getScheme()) && uri.getAuthority() != null))
                .orElseThrow(() ->
                        ErrorCode.INVALID_REQUEST.error("Expected a full path with no .. in it, but found '%s'", path));
    }

    private static String spelling(URI location) {
        String path = StringUtils.defaultIfEmpty(StringUtils.stripEnd(location.getPath(), "/"), "/");
        return "file".equals(location.getScheme())
                ? path
                : location.getScheme() + "://" + Objects.toString(location.getAuthority(), "") + path;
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

    /** Where a path is, if it lies in one of the folders as it is written. */
    public Optional<URI> locate(String path) {
        return uriOf(path).filter(this::isInside);
    }

    /** Where an existing file is once symbolic links are followed, if that is in one of the folders. */
    public Optional<URI> locateReal(URI file) throws IOException {
        URI location = followLinks(file);
        return isInside(location) || isLinkedRoot(location) ? Optional.of(location) : Optional.empty();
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
                ? Path.of(location.getPath()).toRealPath().toUri()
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
            if (Files.exists(Path.of(root.getPath())) && contains(followLinks(root), location)) {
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
}

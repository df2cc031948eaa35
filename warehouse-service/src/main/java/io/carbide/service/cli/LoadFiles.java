package io.carbide.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import io.carbide.ingest.ServerPaths;
import io.carbide.ingest.file.FolderKey;
import io.carbide.ingest.file.Limits;
import io.carbide.service.TextFiles;
import io.carbide.service.http.LoadRoutes;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.CopiedFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** The files that {@code carbide load} sends, as the parts of a form. */
final class LoadFiles {
    static final String STANDARD_INPUT = "-";

    private static final int BUFFER_BYTES = 256 * 1024;

    /** Each with the folders whose keys stand for it. */
    private final Map<Path, List<String>> files = new LinkedHashMap<>();

    private final Set<Path> realPaths = new HashSet<>();
    private final InputStream standardInput;
    private final String boundary = "carbide-" + UUID.randomUUID();
    private long bytes;
    private boolean hasStream;

    /** Finds the files in and below any folder, and refuses what the server would refuse after the upload. */
    LoadFiles(List<Path> named, InputStream standardInput) {
        this.standardInput = standardInput;
        for (Path path : named) {
            int before = files.size();
            add(path, path.getNameCount());
            if (files.size() == before) {
                throw ErrorCode.INVALID_FILE.error("The folder %s holds no files to load", path);
            }
        }
        Limits.requireUpload(bytes);
    }

    /** @param named how many names the user's own path has */
    private void add(Path path, int named) {
        try {
            boolean piped = path.toString().equals(STANDARD_INPUT);
            BasicFileAttributes found = piped ? null : Files.readAttributes(path, BasicFileAttributes.class);
            boolean stream = found == null || found.isOther();
            if (!realPaths.add(stream ? path : path.toRealPath())) {
                throw ErrorCode.INVALID_REQUEST.error("%s is named twice, and would be loaded twice", path);
            }
            if (found != null && found.isDirectory()) {
                try (Stream<Path> entries = Files.list(path)) {
                    for (Path entry : entries.sorted().toList()) {
                        String name = String.valueOf(entry.getFileName());
                        CopiedFiles.refuseUnfinished(path.toString(), name);
                        if (!ServerPaths.isHidden(name)
                                && !ServerPaths.marksFolder(
                                        name,
                                        entry.toFile().isFile()
                                                && entry.toFile().length() == 0)) {
                            add(entry, named);
                        }
                    }
                }
                return;
            }
            hasStream |= stream;
            bytes += found == null ? 0 : found.size();
            List<String> names = Streams.stream(path).map(Path::toString).toList();
            files.put(path, FolderKey.foldersOf(names.subList(0, names.size() - 1), named));
            Limits.requireFiles(files.size());
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    boolean contains(Path file) throws IOException {
        return Files.exists(file) && realPaths.contains(file.toRealPath());
    }

    /** The size of them all, unless one is a pipe. */
    OptionalLong bytes() {
        return hasStream ? OptionalLong.empty() : OptionalLong.of(bytes);
    }

    String contentType() {
        return "multipart/form-data; boundary=" + boundary;
    }

    /** Writes the form, and tells how many bytes of the files have gone so far. */
    void writeTo(OutputStream out, LongConsumer progress) throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        long sent = 0;
        for (Map.Entry<Path, List<String>> entry : files.entrySet()) {
            Path file = entry.getKey();
            boolean piped = file.toString().equals(STANDARD_INPUT);
            String name = CharMatcher.javaIsoControl()
                    .or(CharMatcher.anyOf("\"\\"))
                    .replaceFrom(piped ? "standard input" : file.toString(), '_');
            out.write(("--" + boundary + "\r\nContent-Disposition: form-data; name=\"file\"; filename=\"" + name
                            + "\"\r\n" + LoadRoutes.FOLDERS_HEADER + ": /"
                            + URLEncoder.encode(String.join("/", entry.getValue()), UTF_8) + "\r\n\r\n")
                    .getBytes(UTF_8));
            try (InputStream in = piped ? standardInput : open(file)) {
                for (int read = read(in, buffer, file); read >= 0; read = read(in, buffer, file)) {
                    sent += read;
                    Limits.requireUpload(sent);
                    out.write(buffer, 0, read);
                    progress.accept(sent);
                }
            }
            out.write("\r\n".getBytes(UTF_8));
        }
        out.write(("--" + boundary + "--\r\n").getBytes(UTF_8));
    }

    // A failure on this side must not be taken for one of the connection.
    private static InputStream open(Path file) {
        try {
            return Files.newInputStream(file);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    private static int read(InputStream in, byte[] buffer, Path file) {
        try {
            return in.read(buffer);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    private static CarbideException unreadable(Path file, IOException cause) {
        return ErrorCode.INVALID_FILE.error("Cannot read %s: %s", file, TextFiles.reason(cause));
    }
}

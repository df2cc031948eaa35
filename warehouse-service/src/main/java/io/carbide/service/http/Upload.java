package io.carbide.service.http;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.io.ByteStreams;
import io.carbide.engine.Engine;
import io.carbide.ingest.file.FolderKey;
import io.carbide.ingest.file.InputFile;
import io.carbide.ingest.file.Limits;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import jakarta.servlet.http.HttpServletRequest;
import java.io.BufferedOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import org.apache.commons.io.FileUtils;
import org.eclipse.jetty.http.MultiPart;
import org.eclipse.jetty.http.MultiPartConfig;
import org.eclipse.jetty.http.MultiPartFormData;
import org.eclipse.jetty.io.ByteBufferPool;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.content.InputStreamContentSource;
import org.eclipse.jetty.util.Attributes;

/** The files in a request's body, kept in a folder of their own until this is closed. */
final class Upload implements AutoCloseable {
    private static final String MULTIPART = "multipart/form-data";
    private static final int BUFFER_BYTES = 256 * 1024;
    /** A part is held in memory only up to this size. */
    private static final int MEMORY_BYTES = 1024;

    private final Path folder;
    /** Where the files go on to, if executors cannot read them here. */
    private final Optional<Location> shared;

    Upload(Engine engine) throws IOException {
        folder = Files.createTempDirectory(engine.folder().temporary(), "upload");
        shared = engine.executorScratch()
                .map(scratch -> scratch.resolve(UUID.randomUUID().toString()));
    }

    /** The files of a form, or else the body itself as one file. */
    List<InputFile> receive(HttpServletRequest request) {
        Limits.requireUpload(request.getContentLengthLong());
        String type = Strings.nullToEmpty(request.getContentType());
        try {
            InputStream body = limited(request.getInputStream());
            if (type.startsWith(MULTIPART)) {
                return form(body, type);
            }
            Path file = folder.resolve("body");
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), BUFFER_BYTES)) {
                // Large writes cost the file system far less for each byte.
                body.transferTo(out);
            }
            return List.of(handOver("the request's body", file));
        } catch (IOException | IllegalStateException | CompletionException e) {
            Throwable reason = Throwables.getRootCause(e);
            if (reason instanceof CarbideException known) {
                throw known;
            }
            ErrorCode code =
                    folder.toFile().getUsableSpace() < BUFFER_BYTES ? ErrorCode.UNAVAILABLE : ErrorCode.INVALID_REQUEST;
            throw new CarbideException(
                    code, "Cannot receive the files, so nothing was loaded: " + reason.getMessage(), null, e);
        }
    }

    private List<InputFile> form(InputStream body, String type) throws IOException {
        MultiPartConfig config = new MultiPartConfig.Builder()
                .location(folder)
                .maxParts(Limits.FILES)
                .maxSize(-1)
                .maxPartSize(-1)
                .maxMemoryPartSize(MEMORY_BYTES)
                .build();
        Content.Source source = new InputStreamContentSource(
                body, new ByteBufferPool.Sized(ByteBufferPool.NON_POOLING, false, BUFFER_BYTES));
        List<InputFile> files = new ArrayList<>();
        try (MultiPartFormData.Parts parts =
                MultiPartFormData.getParts(source, new Attributes.Mapped(), type, config)) {
            for (MultiPart.Part part : parts) {
                if (Strings.isNullOrEmpty(part.getFileName())) {
                    throw ErrorCode.INVALID_REQUEST.error(
                            "The form's field '%s' is not a file. Give options in the URL's query", part.getName());
                }
                Path file = folder.resolve("file" + files.size());
                part.writeTo(file);
                files.add(handOver(part.getFileName(), file).under(FolderKey.of(foldersOf(part))));
            }
        }
        // The parser stops at the closing boundary, and an unread rest would cost the client its connection.
        ByteStreams.exhaust(body);
        return files;
    }

    private static List<String> foldersOf(MultiPart.Part part) {
        String stated = part.getHeaders().get(LoadRoutes.FOLDERS_HEADER);
        try {
            return Splitter.on('/')
                    .splitToList(
                            stated == null
                                    ? part.getFileName()
                                            .substring(0, part.getFileName().lastIndexOf('/') + 1)
                                    : URLDecoder.decode(stated, StandardCharsets.UTF_8));
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "%s of %s is not URL-encoded", LoadRoutes.FOLDERS_HEADER, part.getFileName());
        }
    }

    private InputFile handOver(String name, Path file) throws IOException {
        if (shared.isEmpty()) {
            return InputFile.local(name, file);
        }
        Location copy = shared.get().resolve(file.getFileName().toString());
        shared.get().prepareFolder();
        Location.of(file).copyTo(copy);
        return new InputFile(name, copy.toHadoopPath().toUri(), Files.size(file));
    }

    private static InputStream limited(InputStream body) {
        return new FilterInputStream(body) {
            private long total;

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                int read = super.read(buffer, offset, length);
                total += read;
                Limits.requireUpload(total);
                return read;
            }
        };
    }

    @Override
    public void close() {
        FileUtils.deleteQuietly(folder.toFile());
        shared.ifPresent(Location::deleteQuietly);
    }
}

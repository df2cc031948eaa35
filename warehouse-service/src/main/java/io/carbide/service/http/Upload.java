package io.carbide.service.http;

import com.google.common.base.Strings;
import com.google.common.io.ByteStreams;
import io.carbide.engine.CarbideException;
import io.carbide.engine.Engine;
import io.carbide.engine.ErrorCode;
import io.carbide.engine.storage.Location;
import io.carbide.ingest.file.InputFile;
import io.carbide.ingest.file.Limits;
import jakarta.servlet.MultipartConfigElement;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.Part;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.eclipse.jetty.server.MultiPartFormInputStream;

/** The files in a request's body, kept in a folder of their own until this is closed. */
final class Upload implements AutoCloseable {
    private static final String MULTIPART = "multipart/form-data";
    private static final int BUFFER_BYTES = 256 * 1024;
    /** A part with no file name is a mistake, and is held in memory only up to this size. */
    private static final int FIELD_BYTES = 1024;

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
            Files.copy(body, file);
            return List.of(handOver("the request's body", file));
        } catch (IOException | IllegalStateException e) {
            if (e.getCause() instanceof CarbideException known) {
                throw known;
            }
            ErrorCode code =
                    folder.toFile().getUsableSpace() < BUFFER_BYTES ? ErrorCode.UNAVAILABLE : ErrorCode.INVALID_REQUEST;
            throw new CarbideException(
                    code, "Cannot receive the files, so nothing was loaded: " + e.getMessage(), null, e);
        }
    }

    private List<InputFile> form(InputStream body, String type) throws IOException {
        MultipartConfigElement config = new MultipartConfigElement(folder.toString(), -1, -1, FIELD_BYTES);
        MultiPartFormInputStream form = new MultiPartFormInputStream(body, type, config, folder.toFile(), Limits.FILES);
        form.setWriteFilesWithFilenames(true);
        form.setBufferSize(BUFFER_BYTES);
        List<InputFile> files = new ArrayList<>();
        for (Part part : form.getParts()) {
            if (Strings.isNullOrEmpty(part.getSubmittedFileName())) {
                throw ErrorCode.INVALID_REQUEST.error(
                        "The form's field '%s' is not a file. Give options in the URL's query", part.getName());
            }
            Path file = folder.resolve("file" + files.size());
            part.write(file.toString());
            files.add(handOver(part.getSubmittedFileName(), file));
        }
        // The parser stops at the closing boundary, and an unread rest would cost the client its connection.
        ByteStreams.exhaust(body);
        return files;
    }

    private InputFile handOver(String name, Path file) throws IOException {
        if (shared.isEmpty()) {
            return InputFile.local(name, file);
        }
        Location copy = shared.get().resolve(file.getFileName().toString());
        shared.get().createFolders();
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

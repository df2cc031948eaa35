package io.carbide.ingest.carbon;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.carbide.ingest.file.InputFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** A table's folder that a client has sent. Its files lie anywhere, and only their names tell where they were. */
public final class UploadedFolder implements StockFolder {
    private static final String SCHEMA_PATH = METADATA + "/" + SCHEMA;

    private final String prefix;
    private final Table<String, String, InputFile> files = HashBasedTable.create();

    private UploadedFolder(String prefix, List<InputFile> sent) {
        this.prefix = prefix;
        for (InputFile file : sent) {
            String path = "/" + file.name().substring(prefix.length());
            files.put(StringUtils.substringBeforeLast(path, "/"), StringUtils.substringAfterLast(path, "/"), file);
        }
    }

    /** Empty unless the files are those of one table's folder, and no others. */
    public static Optional<StockFolder> of(List<InputFile> files) {
        return files.stream()
                .map(InputFile::name)
                .filter(name -> ("/" + name).endsWith("/" + SCHEMA_PATH))
                .map(name -> StringUtils.removeEnd(name, SCHEMA_PATH))
                .filter(prefix -> files.stream().allMatch(file -> file.name().startsWith(prefix)))
                .findFirst()
                .map(prefix -> new UploadedFolder(prefix, files));
    }

    @Override
    public String name() {
        return prefix.isEmpty() ? "." : StringUtils.chop(prefix);
    }

    @Override
    public Map<String, InputFile> filesIn(String relativePath) {
        return files.row(relativePath.isEmpty() ? "" : "/" + relativePath);
    }

    @Override
    public Map<String, InputFile> filesAt(String location) {
        return Map.of();
    }
}

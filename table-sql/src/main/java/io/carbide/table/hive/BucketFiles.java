package io.carbide.table.hive;

import io.carbide.engine.interop.Scala;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;

/** Gives the files of one write the names by which Hive knows their buckets. */
record BucketFiles(CatalogTable table, int buckets, Configuration hadoop) {
    private static final Pattern WRITTEN_BY_SPARK = Pattern.compile("(\\d+)_0_part-.*");

    Set<Path> list() throws IOException {
        Path root = new Path(table.location());
        Set<Path> files = new HashSet<>();
        if (root.getFileSystem(hadoop).exists(root)) {
            RemoteIterator<LocatedFileStatus> all = root.getFileSystem(hadoop).listFiles(root, true);
            while (all.hasNext()) {
                files.add(all.next().getPath());
            }
        }
        return files;
    }

    void nameAllBut(Set<Path> older) throws IOException {
        Map<Path, List<Path>> folders = list().stream().collect(Collectors.groupingBy(Path::getParent));
        for (Map.Entry<Path, List<Path>> folder : folders.entrySet()) {
            Map<Integer, Path> written = new HashMap<>();
            for (Path file : folder.getValue()) {
                Matcher name = WRITTEN_BY_SPARK.matcher(file.getName());
                if (name.matches() && !older.contains(file)) {
                    written.put(Integer.valueOf(name.group(1)), file);
                }
            }
            if (!written.isEmpty()) {
                name(written, folder.getKey(), freeCopyNumber(folder.getValue()));
            }
        }
    }

    private int freeCopyNumber(List<Path> files) {
        Set<String> taken = files.stream()
                .map(file -> StringUtils.substringBefore(file.getName(), "."))
                .collect(Collectors.toSet());
        return IntStream.iterate(0, copy -> copy + 1)
                .filter(copy -> IntStream.range(0, buckets)
                        .noneMatch(bucket -> taken.contains(HiveLayout.fileName(bucket, copy))))
                .findFirst()
                .orElseThrow();
    }

    private void name(Map<Integer, Path> written, Path folder, int copy) throws IOException {
        FileSystem files = folder.getFileSystem(hadoop);
        CompressionCodecFactory codecs = new CompressionCodecFactory(hadoop);
        // Hive counts a table's files, so an empty bucket has one too where a file of no bytes is valid.
        boolean allowsEmptyFiles = StringUtils.endsWithAny(
                Scala.optional(table.storage().inputFormat()).orElse(""), "TextInputFormat", "OrcInputFormat");
        for (int bucket = 0; bucket < buckets; bucket++) {
            Path file = written.get(bucket);
            String name = HiveLayout.fileName(bucket, copy);
            if (file != null) {
                String extension = Optional.ofNullable(codecs.getCodec(file))
                        .map(CompressionCodec::getDefaultExtension)
                        .orElse("");
                if (!files.rename(file, new Path(folder, name + extension))) {
                    throw new IOException("Cannot rename " + file);
                }
            } else if (allowsEmptyFiles) {
                files.createNewFile(new Path(folder, name));
            }
        }
    }
}

package io.carbide.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.carbide.ingest.file.InputFile;
import io.carbide.ingest.file.Workers;
import io.carbide.state.Json;
import io.carbide.store.TableStore;
import io.carbide.store.Transaction;
import io.carbide.store.manifest.Note;
import io.carbide.store.snapshot.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What is kept of a load. It is a note of the load's own commit, so it exists exactly if the rows do.
 *
 * @param content a hash of the files and of the options that shape their rows; empty for a load with no label
 * @param fileNames the first few
 */
record LoadRecord(String content, List<String> fileNames, LoadReport report) {
    private static final String KIND = "load";
    private static final int FILE_NAMES = 20;

    /** A folder such as {@code city=Oslo} holds a value of its files' rows. */
    private static final Pattern FOLDER_VALUE = Pattern.compile("=[^/]*/");

    /** The order and the names of the files do not matter, nor whether they are compressed. Their folders' keys do. */
    static String contentOf(List<InputFile> files, LoadOptions options, Workers workers) {
        List<String> digests = workers.map(files, InputFile::digest);
        List<String> placed = IntStream.range(0, files.size())
                .mapToObj(i -> digests.get(i) + Json.write(files.get(i).folderKeys()))
                .sorted()
                .toList();
        return hashOf(List.of(digests.stream().sorted().toList(), options.shaping())) + ":" + hashOf(placed);
    }

    private static String hashOf(Object value) {
        return Hashing.sha256().hashString(Json.write(value), UTF_8).toString();
    }

    /** Releases that read no folder's key kept only the first hash. */
    boolean hasContent(String other) {
        return other.equals(content) || other.startsWith(content + ":");
    }

    static LoadRecord of(String content, List<InputFile> files, LoadReport report) {
        return new LoadRecord(
                content, files.stream().limit(FILE_NAMES).map(InputFile::name).toList(), report);
    }

    /** The committed load with a label, once none that has it is still running. */
    static Optional<Note> claim(Transaction transaction, String label) {
        return transaction.claim(KIND, keyOf(label));
    }

    static List<Note> notes(TableStore store, Snapshot table) {
        return store.notes(table, KIND);
    }

    static LoadRecord read(Note note) {
        return Json.read(note.payload(), LoadRecord.class);
    }

    static void eraseValues(TableStore store, String tableId) {
        store.redactNotes(tableId, KIND, payload -> {
            LoadRecord stored = Json.read(payload, LoadRecord.class);
            LoadRecord redacted = stored.withoutValues();
            return redacted.equals(stored) ? payload : Json.write(redacted);
        });
    }

    private LoadRecord withoutValues() {
        List<String> names = fileNames.stream()
                .map(name -> FOLDER_VALUE.matcher(name).replaceAll("=?/"))
                .toList();
        return new LoadRecord(content, names, report.withoutValues());
    }

    void addTo(Transaction transaction) {
        String label = report.label();
        transaction.note(KIND, label == null ? "id:" + report.id() : keyOf(label), Json.write(this));
    }

    private static String keyOf(String label) {
        return "label:" + label;
    }
}

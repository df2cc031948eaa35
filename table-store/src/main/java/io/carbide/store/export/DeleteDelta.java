package io.carbide.store.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.carbide.state.storage.Location;
import io.carbide.store.file.FileIndex;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Marks;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.roaringbitmap.PeekableIntIterator;

/**
 * A file beside a data file that tells stock readers to skip some of its rows. It never changes.
 *
 * @param block the data file's name up to its stamp. The task's serial and the expected version in it set it apart
 * @param time that of the {@link UpdateStatus} that first named it
 */
public record DeleteDelta(String block, long time) {
    private static final String ENDING = ".deletedelta";
    private static final Pattern NAME = Pattern.compile("(.+)-(\\d{1,18})" + Pattern.quote(ENDING));

    /** Empty if no delta has such a name. */
    public static Optional<DeleteDelta> named(String fileName) {
        Matcher name = NAME.matcher(fileName);
        return name.matches()
                ? Optional.of(new DeleteDelta(name.group(1), Long.parseLong(name.group(2))))
                : Optional.empty();
    }

    static String blockOf(String dataFileName) {
        return StringUtils.substringBeforeLast(dataFileName, "-");
    }

    Location beside(DataFile file) {
        return file.path().parent().resolve(block + "-" + time + ENDING);
    }

    /** CarbonData counts rows within a page, and pages within a blocklet. */
    byte[] contents(Marks rows, FileIndex index) {
        JsonObject pages = new JsonObject();
        PeekableIntIterator marked = rows.iterator();
        List<int[]> blocklets = index.rowsOfPages();
        int firstRow = 0;
        for (int blocklet = 0; blocklet < blocklets.size(); blocklet++) {
            int[] sizes = blocklets.get(blocklet);
            for (int page = 0; page < sizes.length; page++) {
                JsonArray offsets = new JsonArray(0);
                while (marked.hasNext() && marked.peekNext() < firstRow + sizes[page]) {
                    offsets.add(marked.next() - firstRow);
                }
                if (!offsets.isEmpty()) {
                    JsonObject details = new JsonObject();
                    details.addProperty("id", String.valueOf(blocklet));
                    details.addProperty("pageId", page);
                    details.add("deletedRows", offsets);
                    pages.add(blocklet + "_" + page, details);
                }
                firstRow += sizes[page];
            }
        }
        JsonObject delta = new JsonObject();
        delta.addProperty("blockName", block);
        delta.add("blockletDetailsMap", pages);
        return delta.toString().getBytes(UTF_8);
    }
}

package io.carbide.ingest.file;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row in which all of a file's own fields are NULL. It shows what is known without reading the file. */
public record Outline(Header header) implements Part {
    /** With the values of the part's folders. */
    public static Part of(Part part) {
        return part instanceof FolderPart folders
                ? new FolderPart(folders.header(), new Outline(folders.part().header()), folders.keys())
                : new Outline(part.header());
    }

    @Override
    public long bytes() {
        return 0;
    }

    @Override
    public Lines open() {
        Line line = new Line();
        line.begin(1);
        line.addLeftOut(header.names().size());
        Iterator<Line> rows = List.of(line).iterator();
        return new Lines() {
            @Override
            public @Nullable Line next() {
                return rows.hasNext() ? rows.next() : null;
            }

            @Override
            public double shareRead() {
                return rows.hasNext() ? 0 : 1;
            }

            @Override
            public void close() {
                // Nothing was opened.
            }
        };
    }
}

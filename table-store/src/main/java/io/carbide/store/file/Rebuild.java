package io.carbide.store.file;

import io.carbide.engine.patch.CarbonSetup;
import io.carbide.store.table.Amendment;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Marks;
import io.carbide.store.table.Seal;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Constraint;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Work on one data file that leaves its rows alone. It also gives the file its checksums, if it lacks them.
 *
 * @param discarded the kinds of side file that it is to lose
 * @param built those that it is to get
 * @param replacesIndex whether its CarbonData index is made again
 */
public record Rebuild(DataFile file, Set<String> discarded, List<SideKind> built, boolean replacesIndex)
        implements Serializable {
    public static Rebuild adding(SideKind kind, DataFile file) {
        return new Rebuild(file, Set.of(), List.of(kind), false);
    }

    /** Writes the files. Only a commit of the result makes side files part of the table. */
    public Amendment run(TableDefinition table, long stamp, FileCache cache) {
        CarbonSetup.apply();
        try {
            DataFile after = file.without(side -> discarded.contains(side.kind()));
            if (replacesIndex) {
                byte[] index = IndexFromFooter.of(file);
                file.indexPath().replace(index);
                after = after.withContents(
                        after.rows(), after.data(), Checksums.of(index).seal());
            }
            after = withChecksums(after, stamp, cache);
            return new Amendment(file, built.isEmpty() ? after : withSideFiles(after, table, stamp, cache));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write beside " + file, e);
        }
    }

    /** Takes the size and the rows of a file that has no checksums from its index. */
    private static DataFile withChecksums(DataFile file, long stamp, FileCache cache) throws IOException {
        DataFile sealed = file;
        if (!file.data().isChecked()) {
            Optional<Flaw> flaw = Flaw.findWithoutChecksums(file);
            if (flaw.isPresent()) {
                throw flaw.get().failure(cache.table(), null);
            }
            try {
                byte[] bytes = file.indexPath().read();
                FileIndex index = FileIndex.parse(bytes, file);
                sealed = file.withContents(
                        index.rows(),
                        Seal.unchecked(index.bytes()),
                        Checksums.of(bytes).seal());
            } catch (IOException e) {
                throw Flaw.failure(cache.table(), file, Flaw.Part.INDEX, e);
            }
        }
        boolean lacksList = sealed.bytes() > CheckedReader.SMALL_BYTES
                && sealed.side(CheckedReader.CHECKSUMS).isEmpty();
        if (sealed.data().isChecked() && !lacksList) {
            return sealed;
        }
        Checksums checksums;
        try {
            checksums = Checksums.of(sealed.path(), sealed.bytes()).require(sealed.data());
        } catch (IOException e) {
            throw Flaw.failure(cache.table(), file, Flaw.Part.DATA, e);
        }
        return CheckedReader.seal(sealed, checksums, stamp);
    }

    private DataFile withSideFiles(DataFile source, TableDefinition table, long stamp, FileCache cache)
            throws IOException {
        List<Column> columns = built.stream()
                .flatMap(kind -> kind.sources(table).stream())
                .distinct()
                .toList();
        SideFiles.Builder builder = new SideFiles.Builder(built, columns, source.rows());
        // A side file serves every version that has the data file, so it covers the marked rows too.
        try (BatchReader batches = BatchReader.forScan(
                ReadRequest.of(table, columns, Constraint.TRUE, cache),
                FilePart.matching(List.of(source.withMarks(Marks.NONE)), Constraint.TRUE, cache))) {
            batches.forEachRemaining(batch -> batch.rowIterator().forEachRemaining(builder::add));
        }
        return builder.writeBeside(source, stamp);
    }
}

package io.carbide.store;

import com.google.common.collect.Lists;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.database.WarehouseId;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import io.carbide.store.file.Flaw;
import io.carbide.store.file.Rebuild;
import io.carbide.store.manifest.LastChecks;
import io.carbide.store.manifest.LastChecks.Outcome;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableName;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads every file of a table's current version against the manifest, and mends what it finds if asked to. */
public record TableCheck(TableStore store) {
    private static final Logger LOG = LoggerFactory.getLogger(TableCheck.class);

    /** What a repair does about a file. */
    public enum Remedy {
        /** It follows from other files, or from the manifest. */
        REBUILD,
        /** It leaves the table with its rows, in a new version. */
        REMOVE,
        /** Its data file leaves the table. */
        REMOVE_WITH_DATA,
        /** The storage did not answer, so the file may be sound. */
        NONE
    }

    /**
     * A damaged or missing file.
     *
     * @param path from the warehouse's folder
     * @param partition absent for a file of the export
     * @param rowsLost by its remedy
     */
    public record Finding(
            String path, OptionalLong partition, String kind, String problem, Remedy remedy, long rowsLost) {}

    public List<Finding> check(TableName name, StatementContext context) {
        Instant began = Instant.now();
        Snapshot pinned = store.pins(context).getUnverified(name);
        StoredTable table = tableOf(pinned);
        List<Flaw> flaws = flawsIn(pinned.files(), context);
        // Upkeep may have replaced a side file meanwhile.
        Map<DataFile, DataFile> now = table.current().files().find(Lists.transform(flaws, Flaw::file));
        List<Finding> findings = findings(
                flaws.stream()
                        .filter(flaw -> now.getOrDefault(flaw.file(), flaw.file())
                                .paths()
                                .contains(flaw.path()))
                        .toList(),
                table,
                table.export.flaws(context.control()));
        record(
                pinned,
                began,
                new Outcome(userOf(context), pinned.version(), findings.size(), false, findings.size(), 0),
                context);
        return findings;
    }

    /**
     * Rebuilds what it can, and has the transaction retire each data file that is damaged or missing. One that has been put
     * back has its checksum, and so is neither.
     *
     * @param commit commits the transaction
     */
    public List<Finding> repair(Transaction transaction, Runnable commit, StatementContext context) {
        Instant began = Instant.now();
        Snapshot base = transaction.base();
        StoredTable table = tableOf(base);
        List<Flaw> flaws = flawsIn(base.files(), context);
        List<DataFile> lost = new ArrayList<>();
        List<Rebuild> work = new ArrayList<>();
        byFile(flaws).forEach((file, own) -> {
            Remedy remedy = remedyFor(own);
            if (remedy == Remedy.REMOVE) {
                lost.add(file);
            } else if (remedy == Remedy.REBUILD) {
                work.add(store.sideFiles().planFor(file, own, SideKinds.of(base.definition(), context.session())));
            }
        });
        // What was read of a file without checksums may be from before it was put back.
        base.cache().forget(SideFileUpkeep.unsealed(base.files()).toList());
        if (!work.isEmpty()) {
            FileJob job = FileJob.wide(store.engine.spark());
            store.sideFiles().amend(base, stamp -> job.rebuild(work, base.definition(), stamp, base.cache()));
        }
        Map<Location, String> ofExport = table.export.flaws(context.control());
        if (!ofExport.isEmpty()) {
            table.export.rewrite(lost, context.control());
        }
        transaction.retire(lost);
        store.damage().forget(table.folder);
        if (!lost.isEmpty()) {
            context.warn(String.format(
                    Locale.ROOT,
                    "The repair took %,d rows out of %s. If you find their files, put them back and restore version %d",
                    FileSet.rowsOf(lost),
                    base.name(),
                    base.version()));
        }
        List<Finding> findings = findings(flaws, table, ofExport);
        commit.run();
        long left = findings.stream()
                .filter(finding -> finding.remedy() == Remedy.NONE)
                .count();
        record(
                base,
                began,
                new Outcome(userOf(context), base.version(), findings.size(), true, left, FileSet.rowsOf(lost)),
                context);
        return findings;
    }

    private static String userOf(StatementContext context) {
        return context.guard().viewer().identity().user();
    }

    /** The findings are wanted most when the disk is failing, so they are given even if they cannot be recorded. */
    private void record(Snapshot table, Instant began, Outcome outcome, StatementContext context) {
        try {
            new LastChecks(store.state()).record(table.definition().id(), new LastChecks.Check(began, outcome));
        } catch (RuntimeException e) {
            String warning = "This check of " + table.name() + " may be missing from system.table_checks";
            LOG.warn(warning, e);
            context.warn(warning);
        }
    }

    private StoredTable tableOf(Snapshot snapshot) {
        return store.names.withId(snapshot.definition().id()).orElseThrow();
    }

    private List<Flaw> flawsIn(FileSet files, StatementContext context) {
        try {
            // On storage that is not mounted, every file would count as missing.
            new WarehouseId(store.engine.warehouse(), store.engine.state()).probe();
        } catch (IOException e) {
            throw new CarbideException(ErrorCode.UNAVAILABLE, "The warehouse's storage is unavailable", null, e);
        }
        return FileJob.wide(context.session().sparkContext()).run(files, files.rows(), Flaw::findIn);
    }

    private static Map<DataFile, List<Flaw>> byFile(List<Flaw> flaws) {
        return flaws.stream().collect(Collectors.groupingBy(Flaw::file, LinkedHashMap::new, Collectors.toList()));
    }

    /** For all the flaws of one data file. */
    private static Remedy remedyFor(List<Flaw> flaws) {
        if (flaws.stream().anyMatch(flaw -> flaw.part() == Flaw.Part.DATA && flaw.isCertain())) {
            return Remedy.REMOVE;
        }
        return flaws.stream().anyMatch(flaw -> flaw.part() == Flaw.Part.DATA) ? Remedy.NONE : Remedy.REBUILD;
    }

    private static List<Finding> findings(List<Flaw> flaws, StoredTable table, Map<Location, String> ofExport) {
        List<Finding> findings = new ArrayList<>();
        byFile(flaws).forEach((file, own) -> {
            Remedy remedy = remedyFor(own);
            for (Flaw flaw : own) {
                boolean isLost = remedy == Remedy.REMOVE && flaw.part() == Flaw.Part.DATA;
                findings.add(new Finding(
                        flaw.shortPath(),
                        OptionalLong.of(file.partition()),
                        flaw.part().name().toLowerCase(Locale.ROOT),
                        flaw.problem(),
                        remedy == Remedy.REMOVE && !isLost ? Remedy.REMOVE_WITH_DATA : remedy,
                        isLost ? file.liveRows() : 0));
            }
        });
        ofExport.forEach((file, problem) -> findings.add(new Finding(
                table.folder.shortPathOf(file), OptionalLong.empty(), "export", problem, Remedy.REBUILD, 0)));
        return findings;
    }
}

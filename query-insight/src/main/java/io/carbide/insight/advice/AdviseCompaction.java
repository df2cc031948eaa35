package io.carbide.insight.advice;

import io.carbide.store.table.DataFile;
import io.carbide.table.upkeep.Compaction;
import java.util.List;
import java.util.Optional;

/** Proposes to merge a table's files when that would leave half of them at most, as when loads outrun the background. */
final class AdviseCompaction {
    private static final int FILES_WORTH_SPARING = 20;

    private AdviseCompaction() {}

    static Optional<Advice> of(AdvisedTable subject, Workload workload) {
        List<DataFile> files = subject.snapshot().files();
        int spared = Compaction.filesSpared(subject.snapshot());
        if (spared < FILES_WORTH_SPARING || spared * 2 < files.size()) {
            return Optional.empty();
        }
        int readers = Workload.statementsIn(workload.scans()) + workload.lookups();
        return Optional.of(new Advice(
                Advice.Kind.COMPACTION,
                List.of(),
                Advice.text("Merge %,d files into %,d", files.size(), files.size() - spared),
                Advice.text(
                        "%,d writes have left files of %,d rows on average. %,d statements read the table.",
                        files.stream().map(DataFile::segment).distinct().count(),
                        subject.rows() / files.size(),
                        readers),
                readers,
                "ALTER TABLE " + subject.table().name().sql() + " COMPACT 'major'"));
    }
}

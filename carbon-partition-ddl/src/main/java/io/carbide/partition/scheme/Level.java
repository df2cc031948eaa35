package io.carbide.partition.scheme;

import io.carbide.store.table.TableDefinition;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Where a scheme stands in its table. The scheme of the second level divides each partition of the first in the same way. */
public enum Level {
    FIRST("scheme", "PARTITION"),
    SECOND("subscheme", "SUBPARTITION");

    private final String attachment;
    private final String keyword;

    Level(String attachment, String keyword) {
        this.attachment = attachment;
        this.keyword = keyword;
    }

    /** The ids of the partition columns of both levels. */
    public static List<Integer> columnsOf(TableDefinition table) {
        return Stream.of(values())
                .flatMap(level -> level.schemeOf(table).stream())
                .flatMap(scheme -> scheme.columns().stream())
                .toList();
    }

    public Optional<Scheme> schemeOf(TableDefinition table) {
        return table.attachment(attachment, Scheme.class);
    }

    public TableDefinition attach(Scheme scheme, TableDefinition table) {
        TableDefinition attached = table.withAttachment(attachment, scheme);
        SECOND.schemeOf(attached)
                .ifPresent(second -> Leaf.checkRoom(FIRST.schemeOf(attached).orElseThrow(), second));
        return attached;
    }

    public TableDefinition detach(TableDefinition table) {
        return table.withoutAttachment(attachment);
    }

    /** What statements call a partition of this level. */
    public String keyword() {
        return keyword;
    }

    /** This level's name for a property of the first. */
    public String property(String ofFirstLevel) {
        return this == FIRST ? ofFirstLevel : keyword + "_" + StringUtils.removeStart(ofFirstLevel, "PARTITION_");
    }
}

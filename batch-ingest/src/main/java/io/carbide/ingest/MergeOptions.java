package io.carbide.ingest;

import io.carbide.state.error.ErrorCode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The options of a load that merges, with names as the user wrote them. */
record MergeOptions(List<String> keys, Optional<String> latestBy, Optional<String> deleteWhen) {
    MergeOptions {
        keys = List.copyOf(keys);
    }

    static Optional<MergeOptions> from(OptionValues given) {
        given.requireFor(LoadOption.MERGE_ON, List.of(LoadOption.LATEST_BY, LoadOption.DELETE_WHEN));
        given.refuseTogether(LoadOption.MERGE_ON, LoadOption.OVERWRITE_WHERE);
        List<String> keys = given.names(LoadOption.MERGE_ON);
        if (keys.contains("")) {
            throw ErrorCode.INVALID_REQUEST.error("--merge-on has an empty name. Write it as in 'region, id'");
        }
        return keys.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new MergeOptions(keys, given.text(LoadOption.LATEST_BY), given.text(LoadOption.DELETE_WHEN)));
    }

    /** The columns in which new rows are compared with stored ones. */
    List<String> compared() {
        return Stream.concat(keys.stream(), latestBy.stream()).toList();
    }
}

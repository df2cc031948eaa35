package io.carbide.hive.migrate;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.ObjectMapper;

/** What {@code carbide migrate} found. */
public sealed interface Report permits MigrationReport, ComparisonReport {
    /** Whether nothing stands in the way of the move. */
    boolean isClean();

    /** For people; the JSON form is for programs. */
    Page page();

    default String json() {
        return new ObjectMapper()
                        .setVisibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
                        .valueToTree(this)
                        .toPrettyString()
                + "\n";
    }
}

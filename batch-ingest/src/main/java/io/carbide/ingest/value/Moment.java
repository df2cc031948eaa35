package io.carbide.ingest.value;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** A date as a file wrote it, with its time of day and its zone if it gave them. */
record Moment(LocalDate date, @Nullable LocalTime time, @Nullable ZoneId zone) {}

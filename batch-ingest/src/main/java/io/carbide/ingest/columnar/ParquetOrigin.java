package io.carbide.ingest.columnar;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.parquet.VersionParser;
import org.apache.parquet.format.FileMetaData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.jspecify.annotations.Nullable;

/** What wrote a Parquet file, and the notes that it left. Together they tell what the schema does not. */
final class ParquetOrigin {
    private static final String SPARK = "org.apache.spark.";

    private final String createdBy;
    private final Map<String, String> notes;
    private final boolean isHive;
    private final List<Field> arrowLeaves = new ArrayList<>();
    private final List<String> sparkLeaves = new ArrayList<>();

    ParquetOrigin(FileMetaData footer, Map<String, String> notes, ParquetNode root) {
        this.createdBy = Objects.requireNonNullElse(footer.getCreated_by(), "");
        this.notes = notes;
        this.isHive = root.name().equals("hive_schema");
        arrowFields(notes.get("ARROW:schema")).forEach(this::addArrowLeaves);
        JsonNode sparkSchema = Notes.json(notes.get(SPARK + "sql.parquet.row.metadata"));
        addSparkLeaves(sparkSchema);
        // A program that changes a file may hand on notes that no longer describe it.
        Stream.of(arrowLeaves, sparkLeaves)
                .filter(leaves -> leaves.size() != root.endLeaf())
                .forEach(List::clear);
    }

    /** None if the note has a type that is newer than the library: the rows can be read without it. */
    private static List<Field> arrowFields(@Nullable String note) {
        try {
            return note == null
                    ? List.of()
                    : ArrowSchemas.ofMessage(Base64.getDecoder().decode(note)).getFields();
        } catch (UnsupportedOperationException e) {
            return List.of();
        }
    }

    private void addArrowLeaves(Field field) {
        if (field.getChildren().isEmpty()) {
            arrowLeaves.add(field);
        }
        field.getChildren().forEach(this::addArrowLeaves);
    }

    private void addSparkLeaves(JsonNode type) {
        if (type.isTextual()) {
            sparkLeaves.add(type.asText());
        }
        type.path("fields").forEach(field -> addSparkLeaves(field.path("type")));
        Stream.of("elementType", "keyType", "valueType", "sqlType")
                .filter(type::has)
                .forEach(part -> addSparkLeaves(type.get(part)));
    }

    /** What a bare integer stands for, if a note says so. */
    Optional<Scalar> notedMeaning(ParquetNode leaf) {
        if (!arrowLeaves.isEmpty()) {
            Field field = arrowLeaves.get(leaf.firstLeaf());
            ArrowSchemas.requireKnownMeaning(field);
            if (field.getType() instanceof ArrowType.Duration duration) {
                return Optional.of(Scalar.duration(ArrowSchemas.unitOf(duration.getUnit())));
            }
        }
        return sparkLeaves.isEmpty() ? Optional.empty() : Scalar.ofSparkType(sparkLeaves.get(leaf.firstLeaf()));
    }

    /** Impala does not mark its strings as text. */
    boolean leavesTextUnmarked() {
        return isImpala();
    }

    private boolean isImpala() {
        return createdBy.startsWith("impala");
    }

    boolean storesDurationsAsTimes() {
        return createdBy.startsWith("fastparquet");
    }

    /** Arrow's times of day have no zone, though pyarrow has long marked them as UTC. */
    boolean marksAllTimesAsUtc() {
        return createdBy.startsWith("parquet-cpp");
    }

    /** INT96 cannot say whether it has a zone. Spark and Hive convert to UTC, and Impala and pyarrow store what they have. */
    Scalar.Clock clockOfInt96(ParquetNode leaf) {
        boolean zoneless = !arrowLeaves.isEmpty()
                && arrowLeaves.get(leaf.firstLeaf()).getType() instanceof ArrowType.Timestamp timestamp
                && timestamp.getTimezone() == null;
        return zoneless || isImpala() ? Scalar.Clock.WALL : Scalar.Clock.UTC;
    }

    /** Brings stored days into today's calendar. Earlier Spark and Hive count those before October 1582 in the Julian one. */
    UnaryOperator<Object> dayCalendar() {
        // Hive began to note its zone in the release line that left the Julian calendar, and to note the calendar
        // later.
        String proleptic =
                notes.getOrDefault("writer.date.proleptic", String.valueOf(notes.containsKey("writer.time.zone")));
        return isJulianSpark("legacyDateTime", "3.0.0") || (isHive && !Boolean.parseBoolean(proleptic))
                ? days -> (long) RebaseDateTime.rebaseJulianToGregorianDays(Math.toIntExact((Long) days))
                : UnaryOperator.identity();
    }

    UnaryOperator<Object> timestampCalendar() {
        return isJulianSpark("legacyDateTime", "3.0.0") ? this::fromJulian : UnaryOperator.identity();
    }

    UnaryOperator<Object> int96Calendar() {
        return isJulianSpark("legacyINT96", "3.1.0") || isHive ? this::fromJulian : UnaryOperator.identity();
    }

    private boolean isJulianSpark(String mark, String firstProleptic) {
        String version = notes.get(SPARK + "version");
        if (version == null) {
            // Before Spark noted its version.
            return notes.containsKey(SPARK + "sql.parquet.row.metadata")
                    && createdBy.matches("parquet-mr version 1\\.(\\d|10)\\..*");
        }
        return version.compareTo(firstProleptic) < 0 || notes.containsKey(SPARK + mark);
    }

    private Object fromJulian(Object stored) {
        Instant instant = (Instant) stored;
        if (instant.getEpochSecond() >= 0) {
            return instant;
        }
        long micros = DateTimeUtils.instantToMicros(instant);
        long rebased =
                RebaseDateTime.rebaseJulianToGregorianMicros(notes.getOrDefault(SPARK + "timeZone", "UTC"), micros);
        return instant.plus(rebased - micros, ChronoUnit.MICROS);
    }

    /** The library works round some faults of its own earlier releases. */
    VersionParser.@Nullable ParsedVersion version() {
        try {
            return VersionParser.parse(createdBy);
        } catch (VersionParser.VersionParseException e) {
            return null;
        }
    }
}

package io.carbide.governance.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.usage.PlanUsage;
import io.carbide.state.error.ErrorCode;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the run events of OpenLineage 2 for one statement, with the facet for column lineage. */
record OpenLineageEvent(String namespace, String queryId, String application) {
    private static final String PRODUCER = "urn:carbide";
    private static final String SPEC = "https://openlineage.io/spec/";

    enum Type {
        START,
        COMPLETE,
        ABORT,
        FAIL
    }

    /** @param position among the statement's jobs. A run belongs to one job, so only the first has the statement's id */
    ObjectNode of(Type type, long at, OpenRun.Job job, int position) {
        ObjectNode event = JsonNodeFactory.instance
                .objectNode()
                .put("eventType", type.name())
                .put("eventTime", Instant.ofEpochMilli(at).toString())
                .put("producer", PRODUCER)
                .put("schemaURL", SPEC + "2-0-2/OpenLineage.json#/$defs/RunEvent");
        event.putObject("run")
                .put(
                        "runId",
                        position == 0
                                ? queryId
                                : UUID.nameUUIDFromBytes((queryId + "/" + position).getBytes(UTF_8))
                                        .toString());
        String name = Stream.of(
                        application,
                        job.operation().name().toLowerCase(Locale.ROOT),
                        Objects.toString(job.target(), ""))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("."));
        event.putObject("job").put("namespace", namespace).put("name", name);
        event.putArray("inputs");
        event.putArray("outputs");
        return event;
    }

    /** @param done empty if the statement has found nothing to do */
    ObjectNode complete(long at, OpenRun.Job job, int position, Optional<StatementLineage> done) {
        ObjectNode event = of(Type.COMPLETE, at, job, position);
        done.ifPresent(statement -> {
            statement
                    .sources()
                    .forEach(source -> name(event.withArrayProperty("inputs").addObject(), source));
            DataName target = statement.target();
            if (target != null) {
                addColumns(
                        name(event.withArrayProperty("outputs").addObject(), target)
                                .putObject("facets")
                                .putObject("columnLineage"),
                        statement);
            }
        });
        return event;
    }

    /** It tells only the error's code, since a message may quote a value. */
    ObjectNode failed(long at, OpenRun.Job job, int position, ErrorCode cause) {
        ObjectNode event = of(cause == ErrorCode.CANCELLED ? Type.ABORT : Type.FAIL, at, job, position);
        event.withObjectProperty("run")
                .putObject("facets")
                .putObject("errorMessage")
                .put("_producer", PRODUCER)
                .put("_schemaURL", SPEC + "facets/1-0-1/ErrorMessageRunFacet.json#/$defs/ErrorMessageRunFacet")
                .put("message", cause.name())
                .put("programmingLanguage", "JAVA");
        return event;
    }

    private void addColumns(ObjectNode facet, StatementLineage statement) {
        facet.put("_producer", PRODUCER)
                .put(
                        "_schemaURL",
                        SPEC + "facets/1-2-0/ColumnLineageDatasetFacet.json#/$defs/ColumnLineageDatasetFacet");
        ObjectNode fields = facet.putObject("fields");
        for (StatementLineage.Flow flow : statement.flows()) {
            String subtype =
                    switch (flow.derivation()) {
                        case COPY -> "IDENTITY";
                        case COMPUTE -> "TRANSFORMATION";
                        case AGGREGATE -> "AGGREGATION";
                    };
            addField(
                    fields.withObjectProperty(flow.column()).withArrayProperty("inputFields"),
                    flow.source(),
                    "DIRECT",
                    subtype);
        }
        ArrayNode indirect = facet.putArray("dataset");
        statement.uses().stream()
                .filter(use -> use.purpose() != PlanUsage.Purpose.SELECT)
                .forEach(use -> addField(
                        indirect,
                        use.column(),
                        "INDIRECT",
                        use.purpose() == PlanUsage.Purpose.GROUP
                                ? "GROUP_BY"
                                : use.purpose().name()));
    }

    private void addField(ArrayNode fields, DataName column, String type, String subtype) {
        name(fields.addObject(), column.wholeTable())
                .put("field", column.column())
                .putArray("transformations")
                .addObject()
                .put("type", type)
                .put("subtype", subtype);
    }

    private ObjectNode name(ObjectNode dataset, DataName table) {
        return dataset.put("namespace", table.isFiles() ? "file" : namespace).put("name", table.toString());
    }
}

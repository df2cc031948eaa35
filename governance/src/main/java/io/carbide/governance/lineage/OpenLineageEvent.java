package io.carbide.governance.lineage;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.lineage.StatementLineage.Run;
import io.carbide.governance.usage.PlanUsage;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a statement's lineage as a run event of OpenLineage 2, with the facet for column lineage. */
record OpenLineageEvent(String namespace) {
    private static final String PRODUCER = "urn:carbide";
    private static final String SPEC = "https://openlineage.io/spec/";

    ObjectNode of(StatementLineage statement, Run run) {
        ObjectNode event = JsonNodeFactory.instance
                .objectNode()
                .put("eventType", "COMPLETE")
                .put("eventTime", Instant.ofEpochMilli(run.endedAt()).toString())
                .put("producer", PRODUCER)
                .put("schemaURL", SPEC + "2-0-2/OpenLineage.json#/$defs/RunEvent");
        event.putObject("run").put("runId", run.queryId());
        DataName target = statement.target();
        String job = Stream.of(
                        run.application(),
                        statement.operation().name().toLowerCase(Locale.ROOT),
                        Objects.toString(target, ""))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("."));
        event.putObject("job").put("namespace", namespace).put("name", job);
        ArrayNode inputs = event.putArray("inputs");
        statement.sources().forEach(source -> name(inputs.addObject(), source));
        ArrayNode outputs = event.putArray("outputs");
        if (target != null) {
            addColumns(name(outputs.addObject(), target).putObject("facets").putObject("columnLineage"), statement);
        }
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

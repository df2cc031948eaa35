package io.carbide.service.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Ints;
import io.carbide.engine.statement.Viewer;
import io.carbide.governance.Governance;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.lineage.LineageWalk;
import io.carbide.governance.lineage.Link;
import io.carbide.router.format.JsonValues;
import io.carbide.state.error.ErrorCode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Follows a table or one of its columns upstream and downstream. */
public record LineageRoutes(Governance governance) implements Consumer<RoutesConfig> {
    private static final int MAX_DEPTH = 100;

    @Override
    public void accept(RoutesConfig routes) {
        routes.get("/api/v1/lineage/{database}/{table}", this::follow, Audience.USERS);
    }

    private void follow(Context context) {
        DataName start = new DataName(
                context.pathParam("database"), context.pathParam("table"), parameter(context, "column", ""));
        String direction = parameter(context, "direction", "both");
        Integer depth = Ints.tryParse(parameter(context, "depth", String.valueOf(MAX_DEPTH)));
        if (!Set.of("upstream", "downstream", "both").contains(direction)
                || depth == null
                || depth < 1
                || depth > MAX_DEPTH) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "direction must be upstream, downstream or both, and depth from 1 to %d", MAX_DEPTH);
        }
        Viewer viewer = governance.viewer(Audience.caller(context));
        List<Link> links = governance.lineage().links(viewer);
        ObjectNode reply = name(JsonValues.JSON.createObjectNode(), start);
        for (LineageWalk walk : LineageWalk.values()) {
            String member = walk.name().toLowerCase(Locale.ROOT);
            if (direction.equals(member) || direction.equals("both")) {
                ArrayNode steps = reply.putArray(member);
                walk.from(start, links, depth)
                        .forEach(step -> describe(step.link(), steps.addObject().put("distance", step.distance())));
            }
        }
        ArrayNode usage = reply.putArray("usage");
        governance.lineage().usage(viewer).stream()
                .filter(used -> start.contains(used.column()))
                .forEach(used -> usage.addObject()
                        .put("column", used.column().column())
                        .put("purpose", used.purpose().name())
                        .put("statements", used.statements()));
        context.json(reply);
    }

    private static String parameter(Context context, String name, String otherwise) {
        return Objects.requireNonNullElse(context.queryParam(name), otherwise);
    }

    private static void describe(Link link, ObjectNode json) {
        name(json.putObject("source"), link.source());
        name(json.putObject("target"), link.target());
        json.put("operation", link.operation().name())
                .put("statements", link.statements())
                .put("lastAt", Instant.ofEpochMilli(link.lastAt()).toString());
        ArrayNode columns = json.putArray("columns");
        link.flows().forEach(flow -> columns.addObject()
                .put("source", flow.source().column())
                .put("target", flow.column())
                .put("relation", flow.derivation().name()));
        ArrayNode uses = json.putArray("uses");
        link.uses().forEach(use -> uses.addObject()
                .put("column", use.column().column())
                .put("purpose", use.purpose().name()));
    }

    private static ObjectNode name(ObjectNode json, DataName name) {
        if (name.isFiles()) {
            return json.put("files", name.table());
        }
        json.put("database", name.database()).put("table", name.table());
        return name.column().isEmpty() ? json : json.put("column", name.column());
    }
}

package io.carbide.governance.lineage;

import com.google.common.collect.Sets;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.lineage.StatementLineage.Flow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Follows links from a table or a column. */
public enum LineageWalk {
    /** To where the data came from. */
    UPSTREAM,

    /** To where it went. */
    DOWNSTREAM;

    /** A link that is so many steps from the start. */
    public record Step(Link link, int distance) {}

    /** The links that are reached, nearest first. From a column, each has only the flows that lie on the way. */
    public List<Step> from(DataName start, List<Link> links, int maxDistance) {
        Map<DataName, List<Link>> byNearEnd =
                links.stream().collect(Collectors.groupingBy(link -> this == UPSTREAM ? link.target() : link.source()));
        List<Step> steps = new ArrayList<>();
        Set<DataName> seen = new HashSet<>(Set.of(start));
        List<DataName> front = List.of(start);
        for (int distance = 1; distance <= maxDistance && !front.isEmpty(); distance++) {
            List<DataName> next = new ArrayList<>();
            for (DataName name : front) {
                for (Link link : byNearEnd.getOrDefault(name.wholeTable(), List.of())) {
                    Set<Flow> flows = Sets.filter(
                            link.flows(),
                            flow -> name.column().isEmpty()
                                    || ends(link, flow).get(0).equals(name));
                    if (name.column().isEmpty()) {
                        steps.add(new Step(link, distance));
                        next.add(this == UPSTREAM ? link.source() : link.target());
                    } else if (!flows.isEmpty()) {
                        steps.add(new Step(link.withFlows(flows), distance));
                        flows.forEach(flow -> next.add(ends(link, flow).get(1)));
                    }
                }
            }
            front = next.stream().filter(seen::add).toList();
        }
        return steps;
    }

    /** The near end, then the far one. */
    private List<DataName> ends(Link link, Flow flow) {
        DataName written = link.target().withColumn(flow.column());
        return this == UPSTREAM ? List.of(written, flow.source()) : List.of(flow.source(), written);
    }
}

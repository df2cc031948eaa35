package io.carbide.store.rollup;

import io.carbide.store.file.Batch;
import io.carbide.store.file.Selection;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Adds the stored groups of files to coarser groups. */
public final class SummaryFeed {
    private static final int GROUPS_AT_A_TIME = 2048;

    private final Groups groups;
    private final List<Integer> measures;
    private final Effort effort;
    private final List<Coder> conditions;
    private final List<Coder> keys = new ArrayList<>();
    private final Selection selected = new Selection();

    public SummaryFeed(Groups groups, Regrouping regrouping, Effort effort) {
        this.groups = groups;
        this.measures = regrouping.measures();
        this.effort = effort;
        this.conditions = regrouping.conditions().stream()
                .map(condition -> Coder.ofCondition(condition, effort))
                .toList();
        for (Expression key : regrouping.keys()) {
            keys.add(new Coder(key, 1, groups.keys.get(keys.size())::numberOf, effort));
        }
    }

    public void add(StoredGroups stored) {
        effort.read(stored.size());
        Batch batch = stored.keys(selected);
        for (int first = 0; first < stored.size(); first += GROUPS_AT_A_TIME) {
            selected.setRange(first, Math.min(stored.size(), first + GROUPS_AT_A_TIME));
            int[] assigned = groups.assign(batch, conditions, keys);
            int[] finer = selected.rows();
            for (int i = 0; i < selected.count(); i++) {
                groups.rows[assigned[i]] += stored.rows[finer[i]];
            }
            for (int measure = 0; measure < measures.size(); measure++) {
                groups.totals
                        .get(measure)
                        .merge(stored.totals.get(measures.get(measure)), finer, assigned, selected.count());
            }
        }
    }
}

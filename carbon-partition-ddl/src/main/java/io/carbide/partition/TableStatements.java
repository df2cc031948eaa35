package io.carbide.partition;

import io.carbide.engine.Rules;
import io.carbide.engine.sql.Statements;
import io.carbide.partition.ddl.AlterStatements;
import io.carbide.partition.ddl.CreateStatements;
import io.carbide.partition.ddl.IndexStatements;
import io.carbide.partition.ddl.MappingStatements;
import io.carbide.partition.ddl.ReshapeStatements;
import io.carbide.partition.ddl.ShowStatements;
import io.carbide.partition.prune.PrunePartitions;
import io.carbide.partition.prune.PruneThroughJoins;
import io.carbide.partition.prune.SkipGroupsWithoutPartner;
import io.carbide.partition.upkeep.UpkeepStatements;
import io.carbide.partition.write.WriteStatements;
import io.carbide.store.TableStore;
import java.util.List;
import org.apache.spark.sql.SparkSessionExtensions;

/** This module's part in the pipeline. */
public final class TableStatements {
    private TableStatements() {}

    public static List<Statements> all(TableStore store) {
        Statements pruning = new Statements() {
            @Override
            public void addRules(SparkSessionExtensions rules) {
                rules.injectPreCBORule(Rules.of(new SkipGroupsWithoutPartner()));
                rules.injectPreCBORule(Rules.of(new PruneThroughJoins()));
                rules.injectPreCBORule(Rules.of(new PrunePartitions()));
            }
        };
        return List.of(
                pruning,
                new CreateStatements(store),
                new ShowStatements(store),
                new WriteStatements(store),
                new ReshapeStatements(store),
                new AlterStatements(store),
                new MappingStatements(store),
                new IndexStatements(store),
                new UpkeepStatements(store));
    }
}

package io.carbide.service.wiring;

import com.google.common.collect.Maps;
import io.carbide.engine.EngineConfig;
import io.carbide.governance.GovernanceConfig;
import io.carbide.governance.lineage.LineageConfig;
import io.carbide.governance.signin.SignInConfig;
import io.carbide.router.RouterConfig;
import io.carbide.router.Warehouse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A warehouse with a server's rules and none of its tables, users or connections. */
public final class ScratchWarehouse {
    /** Of the settings of Spark SQL, these say where tables or code are. */
    private static final Pattern REACHES_OUT =
            Pattern.compile("spark\\.sql\\.(warehouse|hive\\.metastore|catalog|extensions|queryExecutionListeners).*");

    private ScratchWarehouse() {}

    public static Warehouse open(Path folder, Map<String, String> serversSettings, GovernanceConfig serversRules) {
        // Nothing here has to survive a loss of power, and the metastore is several times faster so.
        System.setProperty("derby.system.durability", "test");
        Map<String, String> settings = new HashMap<>(Maps.filterKeys(
                serversSettings,
                key -> key.startsWith("spark.sql.") && !REACHES_OUT.matcher(key).matches()));
        settings.put("spark.master", "local[1]");
        // The server's Hadoop folder may be on the class path, and name its file system.

        settings.put("spark.hadoop.fs.defaultFS", "file:///");
        GovernanceConfig rules = new GovernanceConfig(
                SignInConfig.DEFAULT,
                Optional.empty(),
                serversRules.functions(),
                serversRules.folders(),
                serversRules.settings(),
                serversRules.limits(),
                LineageConfig.DEFAULT);
        return WiredWarehouse.open(new EngineConfig(folder, settings), RouterConfig.DEFAULT, rules)
                .warehouse();
    }
}

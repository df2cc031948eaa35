package io.carbide.engine.internals;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.internal.config.Kryo$;
import org.apache.spark.internal.config.Network$;
import org.apache.spark.internal.config.Status$;
import org.apache.spark.internal.config.UI$;
import org.apache.spark.internal.config.package$;
import org.apache.spark.sql.hive.HiveUtils$;
import org.apache.spark.sql.internal.SQLConf$;
import org.apache.spark.sql.internal.StaticSQLConf$;

/** Spark's declarations of its settings. */
public final class SparkConfigs {
    private SparkConfigs() {}

    public static Optional<ConfigEntry<?>> find(String key) {
        // A setting is declared when the Scala object that holds it is initialized.
        List.of(
                        package$.MODULE$,
                        Kryo$.MODULE$,
                        Network$.MODULE$,
                        Status$.MODULE$,
                        UI$.MODULE$,
                        SQLConf$.MODULE$,
                        StaticSQLConf$.MODULE$,
                        HiveUtils$.MODULE$)
                .forEach(Objects::requireNonNull);
        return Optional.ofNullable(ConfigEntry.findEntry(key));
    }
}

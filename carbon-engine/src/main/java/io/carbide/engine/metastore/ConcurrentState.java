package io.carbide.engine.metastore;

import io.carbide.engine.interop.Scala;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogWithListener;
import org.apache.spark.sql.catalyst.catalog.GlobalTempViewManager;
import org.apache.spark.sql.hive.HiveExternalCatalog;
import org.apache.spark.sql.internal.SharedState;
import org.apache.spark.sql.internal.StaticSQLConf;

/** What Spark's sessions share, with the metastore behind {@link Connections}. No statement waits on its monitor. */
public final class ConcurrentState extends SharedState {
    private final Connections connections =
            new Connections(this::sparksOwnClient, () -> new HiveExternalCatalog(conf(), hadoopConf()));
    private final GlobalTempViewManager globalViews =
            new GlobalTempViewManager(conf().get(StaticSQLConf.GLOBAL_TEMP_DATABASE()));
    private final ExternalCatalogWithListener catalog =
            new ExternalCatalogWithListener(new ConcurrentCatalog(connections)) {
                /** Spark asks it for Hive's version. */
                @Override
                public ExternalCatalog unwrapped() {
                    return sparksOwnClient();
                }
            };

    public ConcurrentState(SparkContext spark) {
        super(spark, Scala.scalaMap(Map.of()));
    }

    private HiveExternalCatalog sparksOwnClient() {
        return (HiveExternalCatalog) super.externalCatalog().unwrapped();
    }

    public Connections connections() {
        return connections;
    }

    @Override
    public ExternalCatalogWithListener externalCatalog() {
        return catalog;
    }

    @Override
    public GlobalTempViewManager globalTempViewManager() {
        return globalViews;
    }
}

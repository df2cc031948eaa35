package io.carbide.engine;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.carbide.state.storage.HadoopSettings;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.deploy.SparkHadoopUtil;

/** Hadoop's settings as Spark has them, on the driver or on an executor. */
public final class SparkHadoopSettings implements HadoopSettings {
    /** Reading Hadoop's files takes longer than a lookup. */
    private static final LoadingCache<SparkConf, Configuration> OF_SPARK =
            Caffeine.newBuilder().weakKeys().build(conf -> SparkHadoopUtil.get().newConfiguration(conf));

    @Override
    public Configuration configuration() {
        SparkEnv spark = SparkEnv.get();
        return spark == null ? new Configuration() : OF_SPARK.get(spark.conf());
    }
}

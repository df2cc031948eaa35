package io.carbide.engine;

import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;

/** Carbide's defaults for S3A. Those of {@code core-site.xml} and of {@code spark.hadoop.*} keys come first. */
final class ObjectStoreSettings {
    private static final Map<String, String> DEFAULTS = Map.ofEntries(
            // S3A's own list lacks profiles and Kubernetes' service accounts.
            Map.entry(
                    "aws.credentials.provider",
                    "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider,"
                            + "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider,"
                            + "software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider"),
            // Carbide knows which ranges it needs, and the other kinds of stream guess.
            Map.entry("input.stream.type", "classic"),
            Map.entry("audit.enabled", "false"),
            // Above the size of a data file, so that each is one request, and not even a kill can leave parts.
            Map.entry("multipart.size", "1G"),
            Map.entry("directory.operations.purge.uploads", "true"),
            // With S3A's own figures a statement would wait for hours on a store that has gone.
            Map.entry("attempts.maximum", "2"),
            Map.entry("retry.limit", "3"),
            Map.entry("retry.interval", "250ms"),
            Map.entry("retry.throttle.limit", "7"),
            Map.entry("connection.timeout", "15s"),
            Map.entry("connection.establish.timeout", "15s"));

    private ObjectStoreSettings() {}

    static void addTo(SparkConf conf) {
        Configuration site = new Configuration(false);
        site.addResource("core-site.xml");
        DEFAULTS.forEach((key, value) -> {
            if (site.get("fs.s3a." + key) == null) {
                conf.setIfMissing("spark.hadoop.fs.s3a." + key, value);
            }
        });
    }
}

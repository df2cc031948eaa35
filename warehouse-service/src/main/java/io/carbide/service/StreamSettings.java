package io.carbide.service;

import com.google.common.base.Splitter;
import io.carbide.stream.kafka.Cluster;
import io.carbide.stream.kafka.Clusters;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the keys that docs/streams.md describes. */
final class StreamSettings {
    private static final String SERVER = "(\\[[0-9a-fA-F:.]+]|[\\w.-]+):\\d{1,5}";

    private StreamSettings() {}

    static Clusters read(ConfigFile file) {
        String names = file.text(Clusters.SETTING, "[a-z0-9_, -]*", "names in small letters, with commas between")
                .orElse("");
        return new Clusters(split(names).stream()
                .distinct()
                .map(name -> cluster(file, name))
                .toList());
    }

    private static Cluster cluster(ConfigFile file, String name) {
        String prefix = "kafka." + name + ".";
        String propertyPrefix = prefix + "property.";
        Map<String, String> properties = new HashMap<>();
        file.section(propertyPrefix, (key, value) -> {
            String property = key.substring(propertyPrefix.length());
            Cluster.checkProperty(key, property, value);
            properties.put(property, value);
        });
        String servers = file.requiredText(
                prefix + "servers",
                SERVER + "( *, *" + SERVER + ")*",
                "host:port of some brokers, with commas between");
        return new Cluster(name, split(servers), file.list(prefix + "shared-topics"), properties);
    }

    private static List<String> split(String text) {
        return Splitter.on(',').trimResults().omitEmptyStrings().splitToList(text);
    }
}

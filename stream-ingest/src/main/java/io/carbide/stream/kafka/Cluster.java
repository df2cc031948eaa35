package io.carbide.stream.kafka;

import com.google.common.base.Preconditions;
import com.google.common.base.Throwables;
import io.carbide.state.error.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/**
 * Brokers that the server's configuration lists.
 *
 * @param sharedTopics those that users other than administrators may read. A star at the end stands for any text
 * @param properties settings of Kafka's client. They may be secret, so no message quotes one
 */
public record Cluster(String name, List<String> servers, List<String> sharedTopics, Map<String, String> properties) {
    /** Exactly once depends on these. */
    private static final Map<String, String> FIXED = Map.of(
            "enable.auto.commit", "false",
            "auto.offset.reset", "none",
            "isolation.level", "read_committed",
            "allow.auto.create.topics", "false",
            "max.poll.records", String.valueOf(TopicReader.RECORDS_PER_POLL));

    private static final Set<String> UNUSED =
            Set.of("bootstrap.servers", "group.id", "key.deserializer", "value.deserializer");

    private static final Map<String, String> DEFAULTS = Map.of(
            "client.id", "carbide",
            "enable.metrics.push", "false",
            "auto.include.jmx.reporter", "false",
            "fetch.min.bytes", "262144",
            "fetch.max.wait.ms", "100",
            "fetch.max.bytes", "8388608");

    public Cluster {
        servers =
                servers.stream().map(server -> server.toLowerCase(Locale.ROOT)).toList();
        sharedTopics = List.copyOf(sharedTopics);
        properties = Map.copyOf(properties);
    }

    /**
     * @param key of the configuration file, for the message
     * @throws IllegalArgumentException if the client's setting is not the user's to make, or cannot have this value
     */
    public static void checkProperty(String key, String property, String value) {
        Preconditions.checkArgument(
                !FIXED.containsKey(property) && !UNUSED.contains(property),
                "%s cannot be set, since Carbide decides it",
                key);
        ConfigDef.ConfigKey known = ConsumerConfig.configDef().configKeys().get(property);
        if (known == null) {
            // A plug-in for signing in has settings of its own.
            return;
        }
        try {
            Object parsed = ConfigDef.parseType(property, value, known.type);
            if (known.validator != null) {
                known.validator.ensureValid(property, parsed);
            }
        } catch (ConfigException quotesTheValue) {
            throw new IllegalArgumentException(key + " has a value that Kafka's client does not take");
        }
    }

    public boolean shares(String topic) {
        return sharedTopics.stream()
                .anyMatch(shared ->
                        shared.endsWith("*") ? topic.startsWith(StringUtils.chop(shared)) : topic.equals(shared));
    }

    /** Makes a client from its settings. */
    <T> T connect(Function<Map<String, Object>, T> client) {
        Map<String, Object> settings = new HashMap<>(DEFAULTS);
        settings.putAll(properties);
        settings.putAll(FIXED);
        settings.put("bootstrap.servers", servers);
        try {
            return client.apply(settings);
        } catch (KafkaException e) {
            // Its message may hold a part of a password.
            throw ErrorCode.UNAVAILABLE.error(
                    "Kafka's client cannot start (%s). Check the host names and the settings under kafka.%s in the server's configuration",
                    Throwables.getRootCause(e).getClass().getSimpleName(), name);
        }
    }

    @Override
    public String toString() {
        return name;
    }
}

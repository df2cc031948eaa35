package io.carbide.stream;

import com.google.common.collect.Maps;
import io.carbide.engine.sql.SqlText;
import io.carbide.engine.statement.Viewer;
import io.carbide.ingest.LoadOption;
import io.carbide.ingest.RecordLoad;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.stream.kafka.Cluster;
import io.carbide.stream.kafka.StartAt;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What CREATE STREAM was given. The names of the components are stored.
 *
 * @param load the options that a load has too, by their parameter names
 */
record StreamOptions(String servers, String topic, long maxBadRecords, Map<String, List<String>> load) {
    static final String START = "start";
    static final String MAX_BAD_RECORDS = "max-bad-records";

    private static final String SERVERS = "bootstrap.servers";
    private static final String TOPIC = "topic";
    private static final String FORMAT = LoadOption.FORMAT.parameter();
    private static final List<String> OWN = List.of(SERVERS, TOPIC, START, MAX_BAD_RECORDS);
    private static final List<String> OF_LOADS =
            RecordLoad.OPTIONS.stream().map(LoadOption::parameter).toList();

    /** What Kafka accepts. */
    private static final Pattern TOPIC_NAME = Pattern.compile("[\\w.-]{1,249}");

    StreamOptions {
        load = Collections.unmodifiableMap(new TreeMap<>(load));
    }

    /** The values of a load's options are left for the load to check. */
    static StreamOptions of(Map<String, List<String>> given) {
        given.forEach(StreamOptions::checkName);
        String servers = required(given, SERVERS);
        String topic = required(given, TOPIC);
        if (!TOPIC_NAME.matcher(topic).matches()) {
            throw invalid(TOPIC, topic, "name one topic, with letters, digits and the signs . _ -");
        }
        String format = required(given, FORMAT);
        if (!format.equalsIgnoreCase("jsonl") && !format.equalsIgnoreCase("csv")) {
            throw invalid(FORMAT, format, "use jsonl or csv");
        }
        String limit = single(given, MAX_BAD_RECORDS).orElse(String.valueOf(BadRecords.KEPT));
        if (!limit.matches("\\d{1,18}")) {
            throw invalid(MAX_BAD_RECORDS, limit, "use a whole number, 0 or more");
        }
        return new StreamOptions(servers, topic, Long.parseLong(limit), Maps.filterKeys(given, OF_LOADS::contains));
    }

    static StartAt startIn(Map<String, List<String>> given) {
        return single(given, START).map(StartAt::parse).orElse(StartAt.EARLIEST);
    }

    private static void checkName(String name, List<String> values) {
        if (!OWN.contains(name) && !OF_LOADS.contains(name)) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "A stream has no option '%s'. The options are %s, %s. The settings of Kafka's client belong in the server's configuration",
                    name, String.join(", ", OWN), String.join(", ", OF_LOADS));
        }
        if (values.size() > 1 && !name.equals(LoadOption.NULL.parameter())) {
            throw ErrorCode.INVALID_STATEMENT.error("The option '%s' is given more than once", name);
        }
    }

    private static Optional<String> single(Map<String, List<String>> given, String name) {
        return given.getOrDefault(name, List.of()).stream().findFirst();
    }

    private static String required(Map<String, List<String>> given, String name) {
        return single(given, name)
                .orElseThrow(() -> ErrorCode.INVALID_STATEMENT.error("A stream needs the option '%s'", name));
    }

    private static CarbideException invalid(String name, String value, String advice) {
        return ErrorCode.INVALID_STATEMENT.error("Invalid %s '%s': %s", name, value, advice);
    }

    /** Where the rows come from, as lineage names it. */
    String source(Cluster cluster) {
        return "kafka://" + cluster.name() + "/" + topic;
    }

    /** The server signs in to the brokers as itself, so only the configuration can open a topic to other users. */
    void requireTopic(Cluster cluster, Viewer user) {
        if (!user.isAdministrator() && !cluster.shares(topic)) {
            throw ErrorCode.PERMISSION_DENIED.error(
                    "Permission denied: the topic %s is for administrators, unless kafka.%s.shared-topics lists it",
                    topic, cluster.name());
        }
    }

    /** As they would be written in CREATE STREAM. */
    String sql() {
        Map<String, List<String>> all = new LinkedHashMap<>();
        all.put(SERVERS, List.of(servers));
        all.put(TOPIC, List.of(topic));
        all.putAll(load);
        all.put(MAX_BAD_RECORDS, List.of(String.valueOf(maxBadRecords)));
        return all.entrySet().stream()
                .flatMap(option -> option.getValue().stream()
                        .map(value -> SqlText.string(option.getKey()) + "=" + SqlText.string(value)))
                .collect(Collectors.joining(", "));
    }
}

package io.carbide.stream.kafka;

import com.google.common.base.Splitter;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The only brokers that streams can name. */
public record Clusters(List<Cluster> listed) {
    public static final String SETTING = "kafka.clusters";
    public static final Clusters NONE = new Clusters(List.of());

    public Clusters {
        listed = List.copyOf(listed);
    }

    /** The cluster that has all these servers, which have commas between them. */
    public Optional<Cluster> find(String servers) {
        List<String> named = Splitter.on(',').trimResults().splitToList(servers.toLowerCase(Locale.ROOT));
        return listed.stream()
                .filter(cluster -> cluster.servers().containsAll(named))
                .findFirst();
    }

    public Cluster require(String servers) {
        return find(servers).orElseThrow(() -> notListed(servers));
    }

    public static CarbideException notListed(String servers) {
        return ErrorCode.NOT_ALLOWED.error(
                "The brokers '%s' are not those of a cluster under %s in the server's configuration", servers, SETTING);
    }
}

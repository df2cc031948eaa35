package io.carbide.stream.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

class ClustersTest {
    private static final Cluster MAIN =
            new Cluster("main", List.of("One:9092", "two:9092"), List.of("calls", "logs.*"), Map.of());

    @Test
    void everyBrokerThatIsNamedMustBeListed() {
        Clusters clusters = new Clusters(List.of(MAIN));

        assertThat(clusters.find("two:9092, ONE:9092")).contains(MAIN);
        assertThat(clusters.find("two:9092")).contains(MAIN);
        assertThat(List.of("", ",", "one:9093", "one", "one:9092,three:9092"))
                .allMatch(named -> clusters.find(named).isEmpty());
    }

    @Test
    void sharesATopicByItsNameOrItsBeginning() {
        assertThat(List.of("calls", "logs.web", "calls2", "logs", "logsxweb"))
                .filteredOn(MAIN::shares)
                .containsExactly("calls", "logs.web");
    }

    @Test
    void aClientThatCannotStartQuotesNoSetting() {
        Cluster secured = new Cluster(
                "main",
                List.of("127.0.0.1:9092"),
                List.of(),
                Map.of(
                        "security.protocol", "SASL_PLAINTEXT",
                        "sasl.mechanism", "PLAIN",
                        "sasl.jaas.config", "some.Module required password=open sesame;"));

        assertThatThrownBy(() -> secured.connect(Admin::create))
                .hasMessageContaining("kafka.main")
                .hasMessageNotContaining("sesame")
                .hasNoCause();
        assertThat(secured).hasToString("main");
    }
}

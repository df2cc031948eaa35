package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** The cluster on HDFS, with the steps that depend on no storage. */
class ClusterTest extends ClusterSteps<Hadoop> {
    @Override
    Hadoop newStorage(Path place) throws IOException {
        return new Hadoop(place);
    }

    @Test
    @Order(1)
    void aServerWithoutTheClustersSecretSaysWhatToSet() throws IOException {
        Daemon refused = keep(new Server(folder.resolve("no-secret"), "spark.master = " + spark.url()))
                .launch()
                .process();
        assertThat(refused.exitStatus()).isNotZero();
        assertThat(refused.output()).contains("needs spark.authenticate.secret", "spark.authenticate=false");
    }

    @Test
    @Order(3)
    void executorsGatherTheKeysOfAJoinAndSkipRowsByThem() {
        server.sql("CREATE TABLE events AS SELECT id, concat('k', id % 30000) AS k FROM range(60000)");
        server.sql("ANALYZE TABLE events COMPUTE STATISTICS");
        String join = "SELECT a.id FROM events a JOIN events b ON a.k = b.k WHERE b.id < 1500";
        Map<String, String> noBroadcast = Map.of("spark.sql.autoBroadcastJoinThreshold", "-1");

        assertThat(server.post("/api/v1/sql", Server.statement("EXPLAIN ANALYZE " + join, noBroadcast))
                        .join()
                        .body())
                .contains("Rows: 3000 ", "Join filters: [k]");
        server.sql("DROP TABLE events PURGE");
    }

    @Test
    @Order(3)
    void executorsOutliveStatementsThatNeverEndOrFillTheirHeaps() {
        String endless = "SELECT max(sha2(CAST(id AS STRING), 512)) FROM range(5000000000)";
        assertThat(server.post("/api/v1/sql", Server.statement(endless, Map.of("carbide.timeout_seconds", "2")))
                        .join()
                        .body())
                .contains("TIMED_OUT");
        assertThat(server.submit("SELECT size(collect_list(repeat(id, 10000))) FROM range(10000000)")
                        .join()
                        .body())
                .contains("OUT_OF_MEMORY");

        await().atMost(Duration.ofSeconds(30))
                .until(() -> server.rows("SELECT id FROM system.running_queries WHERE state = 'CANCELLING'")
                        .isEmpty());
        assertThat(server.rows("SELECT sum(id) FROM range(4)")).containsExactly("6");
        assertThat(server.data().resolve("logs/carbide.log")).content().doesNotContain("Lost executor");
    }

    @Test
    @Order(4)
    void filesHaveTheClustersOwnBlockSize() throws IOException {
        assertThat(storage.blockSizesIn("carbide/default.tables")).containsOnly(128L << 20);
    }
}

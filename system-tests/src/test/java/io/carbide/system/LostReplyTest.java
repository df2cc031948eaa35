package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.carbide.system.CrashModel.Kind;
import io.carbide.system.CrashModel.Write;
import io.carbide.system.CuttingProxy.Cut;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Cuts the connection to PostgreSQL around the COMMIT of each kind of write. The reply must say what really happened. */
class LostReplyTest {
    private final Random random = new Random(1);
    private CrashModel model = CrashModel.EMPTY;
    private int serial;

    @Test
    void noWriteIsLostOrDoubled() throws IOException {
        Path folder = Distribution.folder("lost-reply");
        try (Postgres postgres = new Postgres(folder);
                CuttingProxy proxy = new CuttingProxy(postgres.port());
                Server server = new Server(folder, postgres.settings(proxy.url())).start()) {
            CrashModel.create(server);
            for (Kind kind : Kind.values()) {
                for (Cut cut : Cut.values()) {
                    Write write = prepared(kind, server);
                    HttpResponse<String> reply = sendAndCut(write, cut, false, proxy, server);
                    assertThat(reply.statusCode())
                            .as("%s %s: %s", kind, cut, reply.body())
                            .isEqualTo(cut == Cut.BEFORE ? 503 : 200);
                    expect(write, cut, server);
                }
            }
            for (Kind kind : List.of(Kind.LOAD, Kind.DROP)) {
                for (Cut cut : List.of(Cut.BEFORE, Cut.AFTER)) {
                    Write write = prepared(kind, server);
                    assertThat(sendAndCut(write, cut, true, proxy, server).body())
                            .contains("OUTCOME_UNKNOWN");
                    proxy.comeBack();
                    server.awaitHealth(200);
                    expect(write, cut, server);
                }
            }

            server.sql("CREATE TABLE granted AS SELECT 1 AS k");
            proxy.cut("access_grant", Cut.AFTER, false);
            server.sql("GRANT SELECT ON granted TO ann");
            assertThat(proxy.hasCut()).isTrue();
            assertThat(server.rows("SHOW GRANTS FOR ann")).hasSize(1);
            server.sql("DROP TABLE granted PURGE");

            // What the server believed must be what the database holds.
            server.close();
            assertThat(CrashModel.read(server.start())).isEqualTo(model);
            await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> Leftovers.assertNone(server));
        }
    }

    private Write prepared(Kind kind, Server server) {
        for (Kind earlier : kind.needs()) {
            Write write = model.next(earlier, ++serial, random, server);
            Server.json(server.post(write.path(), write.body()).join());
            model = write.after();
        }
        return model.next(kind, ++serial, random, server);
    }

    private static HttpResponse<String> sendAndCut(
            Write write, Cut cut, boolean staysDown, CuttingProxy proxy, Server server) {
        boolean makesVersion = write.kind() != Kind.DROP && write.kind() != Kind.UNDROP;
        proxy.cut(makesVersion ? "INSERT INTO manifest_version" : "SET dropped_at", cut, staysDown);
        HttpResponse<String> reply = server.post(write.path(), write.body()).join();
        assertThat(proxy.hasCut()).as("%s reached its commit", write.kind()).isTrue();
        return reply;
    }

    /** The metastore has to connect again after an outage, and its list of tables follows within seconds. */
    private void expect(Write write, Cut cut, Server server) {
        model = cut == Cut.BEFORE ? model : write.after();
        await().atMost(Duration.ofSeconds(30)).pollDelay(Duration.ZERO).untilAsserted(() -> assertThat(
                        CrashModel.read(server))
                .as("%s %s", write.kind(), cut)
                .isEqualTo(model));
    }
}

package io.carbide.service.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.governance.signin.SignInConfig;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrustedProxiesTest {
    private static HttpServer behindProxies;

    private static HttpServer trusting(String... proxies) {
        return HttpServer.start(
                0,
                new SignInConfig("127.0.0.1", Optional.empty(), List.of(proxies), 1, Duration.ZERO),
                List.of(routes -> routes.get(
                        "/",
                        context -> context.result(context.req().getRequestURL() + " "
                                + context.req().getRemoteAddr()))));
    }

    @BeforeAll
    static void start() {
        behindProxies = trusting("127.0.0.1", "10.1.0.0/16", "fd00::/8");
    }

    @AfterAll
    static void stop() {
        behindProxies.close();
    }

    /** The URL and the address that a route sees, or the status. Headers are separated by {@code &}. */
    static String ask(int port, String path, String headers) throws IOException {
        try (Socket socket = new Socket("127.0.0.1", port)) {
            socket.getOutputStream()
                    .write(("GET " + path + " HTTP/1.1\r\nConnection: close\r\n" + headers.replace(" & ", "\r\n")
                                    + "\r\n\r\n")
                            .getBytes(UTF_8));
            String reply = new String(socket.getInputStream().readAllBytes(), UTF_8);
            String status = reply.split(" ")[1];
            return status.equals("200") ? StringUtils.substringAfter(reply, "\r\n\r\n") : status;
        }
    }

    private static String ask(HttpServer server, String headers) throws IOException {
        return ask(server.url().getPort(), "/", "Host: inner & " + headers);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    X-Forwarded-Proto: https                                     | https://inner/ 127.0.0.1
                    X-Forwarded-Proto: https & X-Forwarded-Host: outer           | https://outer/ 127.0.0.1
                    X-Forwarded-Host: outer & X-Forwarded-Port: 8443             | http://outer:8443/ 127.0.0.1
                    X-Forwarded-For: 192.0.2.1                                   | http://inner/ 192.0.2.1
                    X-Forwarded-For: made up, 192.0.2.1, 10.1.2.3                | http://inner/ 192.0.2.1
                    X-Forwarded-For: 10.1.2.3 & X-Forwarded-For: 192.0.2.1:55    | http://inner/ 192.0.2.1
                    X-Forwarded-For: 10.1.0.1, 10.1.0.2                          | http://inner/ 10.1.0.1
                    X-Forwarded-For: 2001:db8::1, fd00::1                        | http://inner/ [2001:db8::1]
                    Forwarded: for=192.0.2.1;proto=https;host="outer:8443"       | https://outer:8443/ 192.0.2.1
                    Forwarded: for=192.0.2.9;host=false;x=", for=192.0.2.1       | http://inner/ 192.0.2.1
                    Forwarded: For="[2001:db8::1]:55";proto=https, for=10.1.0.1  | https://inner/ [2001:db8::1]
                    Forwarded: for=192.0.2.9, proto=https                        | https://inner/ 127.0.0.1
                    Forwarded: for=192.0.2.1 & X-Forwarded-For: 192.0.2.1        | http://inner/ 192.0.2.1
                    Forwarded: for=192.0.2.9 & X-Forwarded-For: 192.0.2.1        | 400
                    X-Forwarded-For: [oops                                       | 400
                    X-Proxied-Https: on & X-Forwarded-Server: outer              | http://inner/ 127.0.0.1
                    """)
    void aProxyGivesTheSchemeHostAndAddressAndItsClientCannot(String headers, String seen) throws IOException {
        assertThat(ask(behindProxies, headers)).isEqualTo(seen);
    }

    @Test
    void nobodyElseIsBelieved() throws IOException {
        String headers = "X-Forwarded-Proto: https & X-Forwarded-For: 10.1.0.1 & Forwarded: for=10.1.0.1;host=outer";
        try (HttpServer none = trusting();
                HttpServer others = trusting("10.1.0.0/16")) {
            assertThat(List.of(ask(none, headers), ask(others, headers))).containsOnly("http://inner/ 127.0.0.1");
        }
    }
}

package io.carbide.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.governance.signin.Tls;
import io.carbide.service.TextFiles;
import io.carbide.service.client.ApiClient;
import io.carbide.service.client.Endpoint;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of every command that calls a running server. */
final class ClientOptions {
    private static final String TOKEN_VARIABLE = "CARBIDE_TOKEN";
    private static final String USER_VARIABLE = "CARBIDE_USER";
    private static final String PASSWORD_VARIABLE = "CARBIDE_PASSWORD";

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(names = "--url", paramLabel = "URL", description = "The server (default: ${DEFAULT-VALUE}).")
    private URI url = URI.create("http://127.0.0.1:8080");

    @Option(
            names = "--app",
            paramLabel = "NAME",
            description = "Names your job to the server (default: ${DEFAULT-VALUE}).")
    private String application = "carbide-cli";

    @Option(names = "--as", paramLabel = "USER", description = "Act for this user, which takes IMPERSONATE.")
    private @Nullable String user;

    @Option(
            names = "--ca-cert",
            paramLabel = "FILE",
            description = "A PEM file of the certificates to trust for https.")
    private @Nullable Path certificates;

    ApiClient client(Terminal terminal) {
        boolean web = "http".equals(url.getScheme()) || "https".equals(url.getScheme());
        if (!web || url.getHost() == null || url.getPort() > 0xFFFF || url.getQuery() != null) {
            throw wrongCall("--url must look like http://HOST:PORT or https://HOST:PORT, but is " + url);
        }
        if (user != null && user.isBlank()) {
            throw wrongCall("--as needs a user's name");
        }
        return new ApiClient(new Endpoint(
                url,
                headerValue("--app", application),
                authorization(terminal.environment()),
                Optional.ofNullable(user).map(name -> headerValue("--as", name)),
                Optional.ofNullable(certificates).map(this::trusting)));
    }

    private Optional<String> authorization(Map<String, String> environment) {
        String token = environment.getOrDefault(TOKEN_VARIABLE, "").strip();
        if (!token.isEmpty()) {
            return Optional.of("Bearer " + headerValue(TOKEN_VARIABLE, token));
        }
        String password = environment.getOrDefault(PASSWORD_VARIABLE, "");
        if (password.isEmpty()) {
            return Optional.empty();
        }
        String name = environment.getOrDefault(USER_VARIABLE, "").strip();
        if (name.isEmpty() || name.contains(":")) {
            throw wrongCall(PASSWORD_VARIABLE + " needs a user's name in " + USER_VARIABLE);
        }
        return Optional.of("Basic " + Base64.getEncoder().encodeToString((name + ":" + password).getBytes(UTF_8)));
    }

    private String headerValue(String source, String text) {
        if (!text.chars().allMatch(c -> c >= ' ' && c <= '~')) {
            throw wrongCall(source + " may hold only printable ASCII characters");
        }
        return text;
    }

    private SSLSocketFactory trusting(Path file) {
        if (!"https".equals(url.getScheme())) {
            throw wrongCall("--ca-cert needs an https URL, but --url is " + url);
        }
        try {
            return Tls.trusting(file);
        } catch (IOException | GeneralSecurityException e) {
            throw wrongCall("Cannot read certificates from " + file + ": " + TextFiles.reason(e));
        }
    }

    private ParameterException wrongCall(String message) {
        return new ParameterException(command.commandLine(), message);
    }
}

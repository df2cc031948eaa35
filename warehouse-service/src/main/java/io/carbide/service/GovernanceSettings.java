package io.carbide.service;

import io.carbide.governance.GovernanceConfig;
import io.carbide.governance.allow.AllowList;
import io.carbide.governance.allow.StatementLimits;
import io.carbide.governance.lineage.LineageConfig;
import io.carbide.governance.ranger.RangerConfig;
import io.carbide.governance.settings.SettingPolicy;
import io.carbide.governance.settings.SettingRule;
import io.carbide.governance.signin.SignInConfig;
import io.carbide.governance.signin.Tls;
import io.carbide.service.http.TrustedProxies;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.AllowedFolders;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads the keys that docs/security.md, docs/allow-list.md, docs/ranger.md and docs/lineage.md describe. */
final class GovernanceSettings {
    private static final String SETTINGS = "settings.";
    private static final String WEB_ADDRESS = "https?://[\\w.\\[\\]:-]+(/[\\w./~%-]*)?";

    private GovernanceSettings() {}

    static GovernanceConfig read(ConfigFile file) {
        return new GovernanceConfig(
                signIn(file, SignInConfig.DEFAULT),
                ranger(file),
                file.list(AllowList.FUNCTIONS_SETTING).stream()
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .collect(Collectors.toSet()),
                AllowedFolders.of(AllowList.FOLDERS_SETTING, file.list(AllowList.FOLDERS_SETTING)),
                settings(file),
                new StatementLimits(
                        (int) file.number(
                                "limits.statement-length",
                                1000,
                                Integer.MAX_VALUE,
                                StatementLimits.DEFAULT.maxLength()),
                        (int) file.number("limits.statement-nesting", 10, 1000, StatementLimits.DEFAULT.maxNesting())),
                lineage(file, LineageConfig.DEFAULT));
    }

    private static SignInConfig signIn(ConfigFile file, SignInConfig usual) {
        String password = "tls.keystore-password";
        return new SignInConfig(
                file.text("server.host", "[\\w.:-]+", "a host's name or address")
                        .orElse(usual.host()),
                file.path("tls.keystore")
                        .map(keystore ->
                                new Tls(keystore, file.requiredText(password, ".+", "the keystore's password"))),
                file.list(TrustedProxies.SETTING, TrustedProxies::networkOf),
                (int) file.number("sign-in.max-failures", 1, Integer.MAX_VALUE, usual.maxFailures()),
                Duration.ofSeconds(file.number(
                        "sign-in.lockout-seconds",
                        1,
                        Integer.MAX_VALUE,
                        usual.lockout().toSeconds())),
                DirectorySettings.read(file));
    }

    private static Optional<RangerConfig> ranger(ConfigFile file) {
        Optional<Path> policies = file.path("ranger.policy-file");
        Optional<URI> admin = file.text("ranger.url", WEB_ADDRESS, "a URL such as https://HOST:6182")
                .map(URI::create);
        if (policies.isEmpty() && admin.isEmpty()) {
            return Optional.empty();
        }
        if (policies.isPresent() && admin.isPresent()) {
            throw ErrorCode.INVALID_SETTING.error("Set ranger.policy-file or ranger.url, not both");
        }
        String service = file.requiredText("ranger.service", ".+", "the name of a Hive service in Ranger");
        return Optional.of(
                policies.isPresent()
                        ? new RangerConfig.FromFile(service, policies.get())
                        : new RangerConfig.FromAdmin(
                                service,
                                admin.orElseThrow(),
                                file.text("ranger.user", "[^:]+", "a name").orElse(""),
                                file.text("ranger.password", ".+", "a password").orElse(""),
                                Duration.ofSeconds(file.number("ranger.poll-seconds", 1, 86_400, 30))));
    }

    private static SettingPolicy settings(ConfigFile file) {
        Map<String, SettingRule> rules = new HashMap<>();
        file.section(SETTINGS, (key, text) -> {
            String setting = key.substring(SETTINGS.length());
            try {
                SettingRule rule = SettingRule.parse(text);
                SettingPolicy.checkRule(setting, rule);
                rules.put(setting, rule);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(key + ": " + e.getMessage(), e);
            }
        });
        return new SettingPolicy(rules);
    }

    private static LineageConfig lineage(ConfigFile file, LineageConfig usual) {
        return new LineageConfig(
                (int) file.number("lineage.max-statements", 0, Integer.MAX_VALUE, usual.maxStatements()),
                file.text("openlineage.url", WEB_ADDRESS, "a URL such as http://HOST:5000/api/v1/lineage")
                        .map(URI::create),
                file.text("openlineage.token", "[!-~]+", "printable ASCII with no spaces"),
                file.path("openlineage.file"),
                file.text("openlineage.namespace", ".+", "a name").orElse(usual.namespace()),
                file.text("openlineage.statements", "writes|all", "writes or all")
                        .map("all"::equals)
                        .orElse(usual.sendsQueries()));
    }
}

package io.carbide.governance;

import io.carbide.governance.allow.StatementLimits;
import io.carbide.governance.lineage.LineageConfig;
import io.carbide.governance.ranger.RangerConfig;
import io.carbide.governance.settings.SettingPolicy;
import io.carbide.governance.signin.SignInConfig;
import io.carbide.state.storage.AllowedFolders;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The rules of one server.
 *
 * @param ranger present if its policies decide, in place of grants
 * @param functions allowed beside the usual ones, in lower case
 * @param folders where external tables may lie
 */
public record GovernanceConfig(
        SignInConfig signIn,
        Optional<RangerConfig> ranger,
        Set<String> functions,
        AllowedFolders folders,
        SettingPolicy settings,
        StatementLimits limits,
        LineageConfig lineage) {
    public static final GovernanceConfig DEFAULT = new GovernanceConfig(
            SignInConfig.DEFAULT,
            Optional.empty(),
            Set.of(),
            new AllowedFolders(List.of()),
            SettingPolicy.DEFAULT,
            StatementLimits.DEFAULT,
            LineageConfig.DEFAULT);

    public GovernanceConfig allowing(Set<String> moreFunctions, List<String> openFolders) {
        return new GovernanceConfig(
                signIn, ranger, moreFunctions, new AllowedFolders(openFolders), settings, limits, lineage);
    }

    public GovernanceConfig withRanger(RangerConfig policies) {
        return new GovernanceConfig(signIn, Optional.of(policies), functions, folders, settings, limits, lineage);
    }
}

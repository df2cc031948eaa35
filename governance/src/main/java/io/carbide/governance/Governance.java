package io.carbide.governance;

import io.carbide.engine.Engine;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.spi.SystemTable;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Identity;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.StatementControl;
import io.carbide.engine.statement.Viewer;
import io.carbide.governance.access.Access;
import io.carbide.governance.access.Audit;
import io.carbide.governance.access.Impersonation;
import io.carbide.governance.access.Rights;
import io.carbide.governance.allow.AllowList;
import io.carbide.governance.allow.StatementLimits;
import io.carbide.governance.catalog.KnownTables;
import io.carbide.governance.grant.GrantStatements;
import io.carbide.governance.grant.GrantStatements.Authority;
import io.carbide.governance.grant.GrantUpkeep;
import io.carbide.governance.grant.Grants;
import io.carbide.governance.grant.Owners;
import io.carbide.governance.grant.PolicyStatements;
import io.carbide.governance.guard.StatementGuard;
import io.carbide.governance.lineage.Lineage;
import io.carbide.governance.lineage.LineageTables;
import io.carbide.governance.ranger.Catalog;
import io.carbide.governance.ranger.RangerPolicies;
import io.carbide.governance.settings.SettingPolicy;
import io.carbide.governance.signin.Account;
import io.carbide.governance.signin.SignIn;
import io.carbide.governance.signin.SignInConfig;
import io.carbide.governance.signin.User;
import io.carbide.governance.signin.UsersCopy;
import io.carbide.governance.signin.UsersFile;
import io.carbide.governance.signin.WritersRules;
import io.carbide.state.database.Follower;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.AllowedFolders;
import io.carbide.store.TableStore;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.slf4j.LoggerFactory;

/** Who may do what in one warehouse, and the record of what was done. */
public final class Governance implements StatementParser, AutoCloseable {
    private final GovernanceConfig config;
    private final AllowList allowList;
    private final KnownTables tables;
    private final Audit audit;
    private final Grants grants;
    private final SignIn signIn;
    private final Impersonation impersonation;
    private final Optional<RangerPolicies> ranger;
    private final GrantStatements grantStatements;
    private final PolicyStatements policyStatements;
    private final GrantUpkeep upkeep;
    private final Lineage lineage;

    public Governance(Engine engine, TableStore store, GovernanceConfig config) {
        this.config = config;
        this.allowList = new AllowList(
                config.functions(),
                config.folders(),
                List.of(engine.folder().root().toString(), engine.warehouse().toString()));
        this.tables = new KnownTables(engine, store);
        this.audit = new Audit(engine.state());
        this.grants = new Grants(engine.state());
        this.signIn = newSignIn(engine, config.signIn(), grants, audit);
        Owners owners = new Owners(engine.state(), signIn::accountOrStandIn);
        Catalog catalog = new Catalog(
                owners::of, table -> tables.columnsOf(table).orElse(Map.of()).values());
        this.ranger = config.ranger().map(source -> new RangerPolicies(source, catalog));
        this.impersonation = new Impersonation(signIn, grants::letImpersonate, audit);
        this.grantStatements = new GrantStatements(
                grants, signIn, impersonation, tables, audit, ranger.isPresent() ? Authority.RANGER : Authority.GRANTS);
        this.policyStatements = new PolicyStatements(grants, grantStatements, tables, allowList);
        if (ranger.isPresent() && grants.hasPolicies()) {
            LoggerFactory.getLogger(Governance.class)
                    .warn("Carbide's own row filters and masks have no effect under Ranger. Create them there");
        }
        this.upkeep = new GrantUpkeep(grants, owners, tables);
        this.lineage = new Lineage(engine.state(), config.lineage());
    }

    private static SignIn newSignIn(Engine engine, SignInConfig config, Grants grants, Audit audit) {
        StateDatabase state = engine.state();
        UsersCopy users = new UsersCopy(state, UsersFile.in(engine.folder().root()));
        Optional<Follower> follower = state.follower();
        WritersRules rules = new WritersRules(state, config.directory());
        if (follower.isPresent()) {
            return new SignIn(
                    config,
                    users.followed(follower.get()),
                    rules.followed(),
                    InstantSource.system(),
                    audit::failedSignIn);
        }
        rules.announce();
        users.restore();
        Consumer<Collection<Account>> onChange =
                config.directory().isOn() ? grants::forgetAddedAndRemoved : grants::forgetReplaced;
        SignIn signIn = new SignIn(
                config, users.file(), InstantSource.system(), onChange.andThen(users::save), audit::failedSignIn);
        if (!state.isEmbedded()) {
            // Read-only servers must learn of a change, though all clients go to them.
            engine.health().watch("The list of users", signIn::refresh);
        }
        return signIn;
    }

    public SignIn signIn() {
        return signIn;
    }

    public Impersonation impersonation() {
        return impersonation;
    }

    public AllowList allowList() {
        return allowList;
    }

    /** Those of {@value AllowList#FOLDERS_SETTING}. */
    public AllowedFolders folders() {
        return config.folders();
    }

    public SettingPolicy settings() {
        return config.settings();
    }

    public StatementLimits limits() {
        return config.limits();
    }

    public Audit audit() {
        return audit;
    }

    public Lineage lineage() {
        return lineage;
    }

    /** What this one may see now. A read-only server first catches up, so that what is then listed is current too. */
    public Viewer viewer(Identity identity) {
        tables.engine().state().follower().ifPresent(Follower::catchUp);
        return accessOf(identity);
    }

    /**
     * For what is refused before it becomes a statement. The refusal is audited.
     *
     * @param origin the application that asked
     */
    public void requireAdministrator(Identity identity, String origin, String what) {
        if (!impersonation.confirm(identity).isAdministrator()) {
            CarbideException denied =
                    ErrorCode.PERMISSION_DENIED.error("Permission denied: %s is for administrators", what);
            audit.noteFailure(identity, origin, null, denied);
            throw denied;
        }
    }

    /** Watches over one statement, and must be closed when that ends. */
    public StatementGuard newGuard(Access access, SparkSession session, StatementControl control) {
        return new StatementGuard(access, allowList, upkeep.newChanges(control), tables, session, control);
    }

    /** To be called after a statement that may have altered, renamed or dropped a table. */
    public void warnOfChanges(StatementGuard guard, StatementContext context) {
        if (ranger.isEmpty()) {
            policyStatements.warnOfChanges(guard.guardedTablesChanged(), context);
        }
    }

    /** What this one may do now. It fails if the credential or the impersonation no longer holds. */
    public Access accessOf(Identity claimed) {
        User user = impersonation.userOf(claimed);
        Identity identity = claimed.withRank(user.isAdministrator());
        return new Access(identity, identity.isAdministrator() ? Rights.ALL : rightsOf(user), tables);
    }

    private Rights rightsOf(User user) {
        return ranger.map(policies -> policies.rightsOf(user.name(), user.groups()))
                .orElseGet(() -> grants.rightsOf(user));
    }

    @Override
    public Optional<Command> parse(Tokens tokens) {
        if (tokens.isAt("SET", "SESSION", "AUTHORIZATION") || tokens.isAt("RESET", "SESSION", "AUTHORIZATION")) {
            throw Impersonation.notByStatement();
        }
        return policyStatements.parse(tokens).or(() -> grantStatements.parse(tokens));
    }

    public List<SystemTable> systemTables() {
        return Stream.concat(Stream.of(audit.table()), new LineageTables(lineage).all().stream())
                .toList();
    }

    @Override
    public void close() {
        ranger.ifPresent(RangerPolicies::close);
        lineage.close();
    }
}

package io.carbide.governance.access;

import io.carbide.engine.statement.Identity;
import io.carbide.governance.signin.SignIn;
import io.carbide.governance.signin.User;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.util.Locale;
import java.util.function.BiPredicate;
import org.apache.commons.lang3.StringUtils;

/** Lets one user act for another, with that one's rights and none of their own. */
public final class Impersonation {
    private static final int MAX_NAME = 100;

    private final SignIn signIn;
    private final BiPredicate<User, User> isGranted;
    private final Audit audit;

    /** @param isGranted whether grants let the first user act for the second */
    public Impersonation(SignIn signIn, BiPredicate<User, User> isGranted, Audit audit) {
        this.signIn = signIn;
        this.isGranted = isGranted;
        this.audit = audit;
    }

    /**
     * Whom a client's statements run as, when it names a user. A client that already acts for somebody needs the right
     * twice, as that user and as itself: a tool's user must not borrow the tool's right, nor the tool its user's.
     *
     * @param name blank if none was given. While the server has no users it only labels the statements.
     * @param origin the application that asked, for the audit
     */
    public Identity actFor(Identity sender, String name, String origin) {
        if (name.isBlank()) {
            return sender;
        }
        if (!sender.hasSignedIn()) {
            return sender.claiming(name);
        }
        String user = name.strip().toLowerCase(Locale.ROOT);
        if (user.equals(sender.user())) {
            return sender;
        }
        try {
            User signedIn = signedInAs(sender);
            if (sender.isImpersonated()) {
                switchTo(user, userOf(sender));
            }
            Identity acting = user.equals(signedIn.name())
                    ? new Identity(user, signedIn.isAdministrator(), sender.credential())
                    : new Identity(
                            user, switchTo(user, signedIn).isAdministrator(), sender.credential(), signedIn.name());
            if (acting.isImpersonated()) {
                audit.impersonated(acting, origin);
            }
            return acting;
        } catch (CarbideException refusal) {
            audit.noteFailure(sender, origin, null, refusal);
            throw refusal;
        }
    }

    /** The identity as it stands now. A connection outlives its sign-in and its grant, so this is asked for each statement. */
    public Identity confirm(Identity identity) {
        return identity.withRank(userOf(identity).isAdministrator());
    }

    /** Whose rights the identity's statements have now. It fails where {@link #confirm} does. */
    public User userOf(Identity identity) {
        User signedIn = signedInAs(identity);
        return identity.isImpersonated() ? switchTo(identity.user(), signedIn) : signedIn;
    }

    /** For SET SESSION AUTHORIZATION from a client that would go on as the same user. */
    public static CarbideException notByStatement() {
        return ErrorCode.NOT_SUPPORTED.error(
                "SESSION AUTHORIZATION is for Trino clients that support it. Others name"
                        + " the user when they connect: in X-Presto-User, X-Trino-User, X-Carbide-User or hive.server2.proxy.user");
    }

    private User signedInAs(Identity identity) {
        return signIn.userOf(
                identity.isImpersonated()
                        ? new Identity(identity.impersonator(), false, identity.credential())
                        : identity);
    }

    /** A missing user and a forbidden one get the same refusal. */
    private User switchTo(String user, User actor) {
        String shown = StringUtils.abbreviate(user, MAX_NAME);
        return signIn.find(user)
                .filter(found -> actor.isAdministrator() || isGranted.test(actor, found))
                .orElseThrow(() -> Access.denied(
                        "%s may not act for %s, or there is no such user. Name the user %1$s, or ask for GRANT IMPERSONATE"
                                .formatted(actor.name(), shown),
                        "IMPERSONATE ON USER " + shown));
    }
}

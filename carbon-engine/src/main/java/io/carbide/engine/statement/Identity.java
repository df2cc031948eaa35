package io.carbide.engine.statement;

/**
 * Who sends a statement. Frontends get one from the warehouse's sign-in and put it on each request.
 *
 * @param credential names the password or token that was shown, and is no secret. It is empty if none was, and such an
 *     identity is accepted only while the server has no users.
 * @param impersonator the user who showed the credential, if that one acts for {@code user}; otherwise empty
 */
public record Identity(String user, boolean isAdministrator, String credential, String impersonator) {
    /** Whoever reaches a server that has no users. */
    public static final Identity OWNER = new Identity("", true, "");

    /** Carbide itself, at its upkeep. */
    public static final Identity SERVER = new Identity("", true, "server");

    public Identity(String user, boolean isAdministrator, String credential) {
        this(user, isAdministrator, credential, "");
    }

    public boolean isImpersonated() {
        return !impersonator.isEmpty();
    }

    public boolean hasSignedIn() {
        return !credential.isEmpty();
    }

    /** The same sender, who may have become an administrator since signing in, or ceased to be one. */
    public Identity withRank(boolean isAdministratorNow) {
        return new Identity(user, isAdministratorNow, credential, impersonator);
    }

    /** A name that a client merely claims labels the owner's statements, and changes nothing for one who has signed in. */
    public Identity claiming(String name) {
        return hasSignedIn() ? this : new Identity(name, isAdministrator, credential);
    }

    /** Whether this one may watch and cancel what the other started. Nobody does so through two impersonations. */
    public boolean oversees(Identity other) {
        return isAdministrator
                || (!other.user.isEmpty() && user.equals(other.user))
                || (!isImpersonated() && other.isImpersonated() && user.equals(other.impersonator));
    }
}

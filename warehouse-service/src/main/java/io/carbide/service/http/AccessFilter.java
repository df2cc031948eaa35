package io.carbide.service.http;

import com.google.common.base.Strings;
import io.carbide.engine.statement.Identity;
import io.carbide.governance.Governance;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;

/** What every HTTP request passes before its route: the check for foreign pages, sign-in, impersonation, and the route's {@link Audience}. */
final class AccessFilter implements Consumer<RoutesConfig> {
    private static final Set<String> LOCAL_NAMES = Set.of("127.0.0.1", "localhost", "[::1]");

    private final Governance governance;

    AccessFilter(Governance governance) {
        this.governance = governance;
    }

    @Override
    public void accept(RoutesConfig routes) {
        routes.before(this::refuseForeignPages);
        routes.beforeMatched(this::admit);
    }

    /**
     * Loopback keeps other machines out, but not a web page that is open in a browser on this one. With sign-in, a page
     * that has pointed its own name at this server gains nothing, since the browser keeps passwords by name.
     */
    private void refuseForeignPages(Context context) {
        // A page on this machine can pass for a proxy, so the name that it really used must be local too.
        if (!governance.signIn().isOn()
                && !(isLocal(context.req().getServerName()) && isLocal(TrustedProxies.directHostOf(context.req())))) {
            throw new ForbiddenResponse("This server answers only to the names 127.0.0.1 and localhost");
        }
        String origin = context.header("Origin");
        // A proxy in front may have ended the TLS.
        if (origin != null
                && !StringUtils.equalsAnyIgnoreCase(
                        origin, context.scheme() + "://" + context.host(), "https://" + context.host())) {
            throw new ForbiddenResponse("Requests from pages of " + origin + " are not accepted");
        }
    }

    private boolean isLocal(String host) {
        String name = host.toLowerCase(Locale.ROOT);
        return LOCAL_NAMES.contains(name) || name.equals(governance.signIn().host());
    }

    /** Presto's routes read that protocol's headers themselves. Elsewhere they must not be passed over in silence. */
    private static String userNamedBy(Context context) {
        String named = context.path().startsWith("/api/")
                ? StringUtils.firstNonEmpty(
                        context.header("X-Carbide-User"),
                        context.header("X-Trino-User"),
                        context.header("X-Presto-User"))
                : context.header("X-Carbide-User");
        return Strings.nullToEmpty(named);
    }

    private void admit(Context context) {
        if (context.routeRoles().contains(Audience.ANYONE)) {
            return;
        }
        Identity signedIn = governance
                .signIn()
                .withHeader(context.header("Authorization"), context.req().getRemoteAddr());
        Identity caller =
                governance.impersonation().actFor(signedIn, userNamedBy(context), SqlRequests.application(context));
        if (!context.routeRoles().contains(Audience.USERS)) {
            governance.requireAdministrator(
                    caller, SqlRequests.application(context), context.method() + " " + context.path());
        }
        context.attribute(Identity.class.getName(), caller);
    }
}

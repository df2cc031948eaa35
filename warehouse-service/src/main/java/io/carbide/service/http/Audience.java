package io.carbide.service.http;

import io.carbide.engine.statement.Identity;
import io.javalin.http.Context;
import io.javalin.security.RouteRole;
import java.util.Objects;

/** Who may call a route. One that is added with neither of these is for administrators. */
public enum Audience implements RouteRole {
    /** Needs no sign-in, and so shows nothing of the data or the users. */
    ANYONE,

    /** Whoever has signed in. The route passes the caller on to the pipeline, or shows only what the caller's viewer sees. */
    USERS;

    /** Who made a request to a route that needs sign-in. */
    public static Identity caller(Context context) {
        return Objects.requireNonNull(context.attribute(Identity.class.getName()), "This route has no sign-in");
    }
}

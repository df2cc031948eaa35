package io.carbide.service.http;

import static java.util.Objects.requireNonNull;

import io.javalin.Javalin;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What the server tells of itself: whom it takes the caller for, which routes it has, and their OpenAPI description. */
public final class DescriptionRoutes implements Consumer<Javalin> {
    private static final String OPENAPI = "/api/v1/openapi.yaml";

    @Override
    public void accept(Javalin app) {
        app.get(
                "/api/v1",
                context -> context.json(
                        Map.of("user", Audience.caller(context).user(), "openapi", OPENAPI, "routes", routesOf(app))),
                Audience.USERS);
        app.get(
                OPENAPI,
                context -> context.contentType("application/yaml")
                        .result(requireNonNull(DescriptionRoutes.class.getResourceAsStream("openapi.yaml"))),
                Audience.ANYONE);
    }

    private static List<String> routesOf(Javalin app) {
        return app.unsafeConfig().pvt.internalRouter.allHttpHandlers().stream()
                .map(handler -> handler.getEndpoint())
                .filter(route -> route.getMethod().isHttpMethod())
                .map(route -> route.getMethod() + " " + route.getPath())
                .sorted()
                .toList();
    }
}

package io.carbide.service.http;

import static java.util.Objects.requireNonNull;

import io.javalin.config.Key;
import io.javalin.config.RoutesConfig;
import io.javalin.router.InternalRouter;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What the server tells of itself: whom it takes the caller for, which routes it has, and their OpenAPI description. */
public final class DescriptionRoutes implements Consumer<RoutesConfig> {
    static final Key<InternalRouter> ROUTER = new Key<>("router");

    private static final String OPENAPI = "/api/v1/openapi.yaml";

    @Override
    public void accept(RoutesConfig routes) {
        routes.get(
                "/api/v1",
                context -> context.json(Map.of(
                        "user",
                        Audience.caller(context).user(),
                        "openapi",
                        OPENAPI,
                        "routes",
                        routesOf(context.appData(ROUTER)))),
                Audience.USERS);
        routes.get(
                OPENAPI,
                context -> context.contentType("application/yaml")
                        .result(requireNonNull(DescriptionRoutes.class.getResourceAsStream("openapi.yaml"))),
                Audience.ANYONE);
    }

    private static List<String> routesOf(InternalRouter router) {
        return router.allHttpHandlers().stream()
                .map(handler -> handler.endpoint)
                .filter(route -> route.method.isHttpMethod())
                .map(route -> route.method + " " + route.path)
                .sorted()
                .toList();
    }
}

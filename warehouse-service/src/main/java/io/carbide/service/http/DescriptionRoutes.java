package io.carbide.service.http;
import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import io.javalin.Javalin;
import java.util.List;
import java.util.Map;
/** What the server tells of its own routes: a bare list of them, and their OpenAPI description. */
public final class DescriptionRoutes implements Consumer<Javalin> {
    private static final String OPENAPI = "/api/v1/openapi.yaml";

    @Override
    public void accept(Javalin app) {
        app.get("/api/v1", context -> context.json(Map.of("openapi", OPENAPI, "routes", routesOf(app))));
        app.get(OPENAPI, context -> context.contentType("application/yaml")
                .result(requireNonNull(DescriptionRoutes.class.getResourceAsStream("openapi.yaml"))));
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

package io.carbide.service.http;

import static java.util.Objects.requireNonNull;

import io.javalin.config.RoutesConfig;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.io.InputStream;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.webjars.WebJarVersionLocator;

/** The console's files. They are the same for everyone and hold no data: the page gets that through the API. */
public final class ConsoleRoutes implements Consumer<RoutesConfig> {
    /** The page can load and call nothing but this server. The editor adds style elements of its own. */
    private static final String POLICY =
            "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private static final Pattern OWN_FILE = Pattern.compile("[a-z-]+\\.(js|css|svg|html)");

    private final Map<String, String> libraries;

    public ConsoleRoutes() {
        WebJarVersionLocator webJars = new WebJarVersionLocator();
        libraries = Map.of(
                "ace.js", requireNonNull(webJars.fullPath("ace", "src-min-noconflict/ace.js")),
                "ace-sql.js", requireNonNull(webJars.fullPath("ace", "src-min-noconflict/mode-sql.js")),
                "ace-completion.js",
                        requireNonNull(webJars.fullPath("ace", "src-min-noconflict/ext-language_tools.js")),
                // Ace asks for this one by its name.
                "ext-searchbox.js", requireNonNull(webJars.fullPath("ace", "src-min-noconflict/ext-searchbox.js")),
                "dagre.js", requireNonNull(webJars.fullPath("dagre", "dist/dagre.min.js")),
                "echarts.js", requireNonNull(webJars.fullPath("echarts", "dist/echarts.min.js")));
    }

    @Override
    public void accept(RoutesConfig routes) {
        routes.get("/", context -> send("index.html", context), Audience.ANYONE);
        routes.get("/console/{file}", context -> send(context.pathParam("file"), context), Audience.ANYONE);
    }

    private void send(String name, Context context) {
        InputStream file = OWN_FILE.matcher(name).matches()
                ? ConsoleRoutes.class.getResourceAsStream("/" + libraries.getOrDefault(name, "console/" + name))
                : null;
        if (file == null) {
            throw new NotFoundResponse("the console has no such file");
        }
        context.header("Content-Security-Policy", POLICY)
                .header("X-Content-Type-Options", "nosniff")
                .header("Cache-Control", "no-cache")
                .contentType(requireNonNull(ContentType.mimeTypeByExtension(StringUtils.substringAfterLast(name, ".")))
                        + "; charset=utf-8")
                .result(file);
    }
}

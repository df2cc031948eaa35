package io.carbide.engine.views;

import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.internal.SQLConf;

/**
 * The text that is kept with a view. Spark stores a session's settings with each view, temporary or not, and reads the view
 * under them. The metastore takes about 32,000 characters for each, so a long text is spread over several.
 */
final class ViewRecord {
    private static final String FIRST_KEY = "spark.carbide.view.columns";
    private static final int MAX_PARTS = 100;

    /** In code points, so that no character is cut in two. */
    private static final Pattern PART = Pattern.compile("(?s).{1,16000}");

    /** Spark stores only the settings that it has been told of. */
    private static final List<String> KEYS = IntStream.range(0, MAX_PARTS)
            .mapToObj(part -> SQLConf.buildConf(part == 0 ? FIRST_KEY : FIRST_KEY + "." + part)
                    .internal()
                    .stringConf()
                    .createWithDefaultString("")
                    .key())
            .toList();

    private ViewRecord() {}

    static Map<String, String> asSettings(String text) {
        List<String> parts =
                PART.matcher(text).results().map(MatchResult::group).toList();
        if (parts.size() > MAX_PARTS) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "The tables of this view have too many columns and fields to be recorded with it");
        }
        return IntStream.range(0, parts.size()).boxed().collect(Collectors.toMap(KEYS::get, parts::get));
    }

    /** Of the view that is being analyzed. Empty if there is none, or it has none. */
    static String current() {
        return joined(key -> SQLConf.get().getConfString(key, ""));
    }

    static String of(CatalogTable view) {
        Map<String, String> settings = Scala.map(view.viewSQLConfigs());
        return joined(key -> settings.getOrDefault(key, ""));
    }

    private static String joined(UnaryOperator<String> settings) {
        return KEYS.stream().map(settings).takeWhile(part -> !part.isEmpty()).collect(Collectors.joining());
    }
}

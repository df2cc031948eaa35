package io.carbide.governance.allow;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Sets;
import com.google.common.io.Resources;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.NamedFiles;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.connector.catalog.CatalogManager;

/**
 * The functions that a statement may call. Each list holds only names that Spark has built in for that use: it would
 * look for any other in the metastore, and load its class.
 */
final class AllowedFunctions {
    static final Set<String> BUILT_IN = read("functions.txt");
    static final Set<String> IN_FROM = read("table-functions.txt");

    private final Set<String> configured;

    /** @param configured in lower case; one of the metastore's as {@code database.name} */
    AllowedFunctions(Set<String> configured) {
        this.configured = Set.copyOf(configured);
    }

    private static Set<String> read(String resource) {
        try {
            String names = Resources.toString(Resources.getResource(AllowedFunctions.class, resource), UTF_8);
            return Set.of(names.strip().split("\\s+"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void checkCall(List<String> written, Origin origin) {
        boolean namesCatalog =
                written.size() == 3 && written.get(0).equalsIgnoreCase(CatalogManager.SESSION_CATALOG_NAME());
        String name = nameOf(namesCatalog ? written.subList(1, 3) : written);
        if (BUILT_IN.contains(name) || configured.contains(name)) {
            return;
        }
        Optional<ExpressionInfo> known = written.size() == 1 ? registered(name) : Optional.empty();
        if (known.isEmpty()) {
            throw failure(ErrorCode.FUNCTION_NOT_FOUND, "Undefined function: '" + name + "'", origin);
        }
        // A frontend's own functions, in which its dialect is written.
        if (!String.valueOf(known.get().getClassName()).startsWith("io.carbide.")) {
            throw failure(
                    ErrorCode.NOT_ALLOWED,
                    "The function %s can reach the server's code or files, and is not allowed unless %s lists it"
                            .formatted(name, AllowList.FUNCTIONS_SETTING),
                    origin);
        }
    }

    void checkCallInFrom(List<String> written, Origin origin) {
        if (!IN_FROM.contains(nameOf(written))) {
            throw failure(
                    ErrorCode.INVALID_STATEMENT,
                    "%s is no table function. Those are %s"
                            .formatted(
                                    nameOf(written),
                                    String.join(", ", new TreeSet<>(Sets.union(IN_FROM, Set.of(NamedFiles.FUNCTION))))),
                    origin);
        }
    }

    private static String nameOf(List<String> parts) {
        return String.join(".", parts).toLowerCase(Locale.ROOT);
    }

    private static Optional<ExpressionInfo> registered(String name) {
        FunctionRegistry registry = Scala.optional(SparkSession.getActiveSession())
                .map(session -> session.sessionState().functionRegistry())
                .orElseGet(FunctionRegistry$.MODULE$::builtin);
        return Scala.optional(registry.lookupFunction(new FunctionIdentifier(name)));
    }

    private static CarbideException failure(ErrorCode code, String message, Origin origin) {
        CarbideException.Position position =
                origin.line().isEmpty() || origin.startPosition().isEmpty()
                        ? null
                        : new CarbideException.Position(
                                (Integer) origin.line().get(),
                                (Integer) origin.startPosition().get() + 1);
        return new CarbideException(code, message, position, null);
    }
}

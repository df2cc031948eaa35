package io.carbide.router.fallback;

import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.governance.allow.AllowList;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/**
 * Hive's functions whose namesakes in Spark give other answers: {@code aes_encrypt}, for one, has another mode. A Hive
 * job that calls one is left to Hive, as if Spark lacked the function.
 */
public final class HiveOnlyFunctions {
    private static final Set<String> NAMES = Set.of("aes_decrypt", "aes_encrypt", "mask");

    private HiveOnlyFunctions() {}

    public static void check(String sql) {
        if (NAMES.stream().noneMatch(name -> StringUtils.containsIgnoreCase(sql, name))) {
            return;
        }
        callsIn(sql).stream().filter(NAMES::contains).findFirst().ifPresent(name -> {
            throw ErrorCode.FUNCTION_NOT_FOUND.error(
                    "Undefined function: '%s'. Spark's is not the same as Hive's", name);
        });
    }

    private static Set<String> callsIn(String sql) {
        try {
            Tokens tokens = new Tokens(sql);
            tokens.accept("EXPLAIN", "ANALYZE");
            return AllowList.functionsIn(
                    tokens.accept("COPY")
                            ? SparkGrammar.parseEnclosed(tokens, List.of())
                            : SparkGrammar.parse(tokens, List.of()));
        } catch (Exception notInSparksGrammar) {
            // The statement is one of Carbide's own, or will fail for this same reason when it is run.
            return Set.of();
        }
    }
}

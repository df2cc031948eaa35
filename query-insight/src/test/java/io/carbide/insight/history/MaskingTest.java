package io.carbide.insight.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.sql.SqlDialect;
import io.carbide.engine.sql.StatementText;
import io.carbide.router.masking.MaskedStatement;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.junit.jupiter.api.Test;

class MaskingTest {
    private static MaskedStatement spark(String sql) {
        return MaskedStatement.of(new StatementText(sql, SqlDialect.SPARK));
    }

    @Test
    void masksEveryKindOfValueAndDropsComments() {
        assertThat(spark(
                                """
                        SELECT a - 1, `my col` /* Ann */ FROM t -- Lee
                        WHERE b IN ('x', "y", -3) AND c = -1.5E3 AND d > DATE '2025-03-01' AND e = X'AB' AND f = 'it\\'s' 'more'
                          AND g = true AND h IS NULL AND i = .5BD AND j = 86abc AND k = ? LIMIT 10;""")
                        .text())
                .isEqualTo("SELECT a - ?, `my col` FROM t WHERE b IN (?) AND c = ? AND d > ? AND e = ? AND f = ?"
                        + " AND g = ? AND h IS NULL AND i = ? AND j = ? AND k = ? LIMIT ?");
    }

    @Test
    void aDoubledQuoteDoesNotEndAValue() {
        assertThat(spark("SELECT 'O''Brien', \"say \"\"Ann\"\"\" FROM t").text())
                .isEqualTo("SELECT ?, ? FROM t");
    }

    @Test
    void masksRawStringsAndTheValuesOfNewerSyntax() {
        assertThat(spark(
                                "SELECT r'C:\\', R\"Ann\", mask(a, upperChar => 'X'), TIMESTAMP_NTZ '2025-03-01', INTERVAL '1' DAY, CAST(a AS STRING) 张伟")
                        .text())
                .isEqualTo("SELECT ?, ?, mask(a, upperChar => ?), ?, INTERVAL ? DAY, CAST(a AS STRING) ??");
    }

    /** Fails when Spark has a new kind of token, which is masked until somebody decides otherwise. */
    @Test
    void eachKindOfTokenIsAKeywordASignOrOneOfThese() {
        assertThat(IntStream.rangeClosed(1, SqlBaseLexer.VOCABULARY.getMaxTokenType())
                        .filter(type -> !MaskedStatement.isKeywordOrSign(type))
                        .mapToObj(SqlBaseLexer.VOCABULARY::getSymbolicName))
                .containsExactlyInAnyOrder(
                        """
                        TRUE FALSE QUESTION STRING_LITERAL DOUBLEQUOTED_STRING BIGINT_LITERAL SMALLINT_LITERAL TINYINT_LITERAL
                        INTEGER_VALUE EXPONENT_VALUE DECIMAL_VALUE FLOAT_LITERAL DOUBLE_LITERAL BIGDECIMAL_LITERAL
                        IDENTIFIER BACKQUOTED_IDENTIFIER SIMPLE_COMMENT BRACKETED_COMMENT WS UNRECOGNIZED"""
                                .split("\\s+"));
    }

    @Test
    void sparksOwnWordingStaysButNotAValueThatIsOneOfItsWords() {
        assertThat(MaskedMessages.mask(
                        "[CAST_INVALID_INPUT] The value 'tolerate' is malformed. Use `try_cast` to tolerate malformed input [Python]",
                        Set.of()))
                .isEqualTo("[CAST_INVALID_INPUT] The value '?' is malformed. Use `?` to tolerate malformed input [?]");
    }

    @Test
    void aStrayQuoteExposesNothing() {
        assertThat(spark("SELECT * FROM t WHERE a = 'O'Brien' AND b = 'Smith'").text())
                .isEqualTo("SELECT * FROM t WHERE a = ? ...");
        assertThat(spark("SELECT * FROM t WHERE a = 'Ann Lee").text()).isEqualTo("SELECT * FROM t WHERE a = ?");
        assertThat(MaskedStatement.ofMalformed(new StatementText("SELECT 'O'Brien', 'O'Neil'", SqlDialect.SPARK))
                        .text())
                .isEqualTo("SELECT ? ...");
    }

    @Test
    void prestoQuotesNamesAndHasNoEscapes() {
        String sql = "SELECT \"a b\" FROM t WHERE p = 'C:\\' AND n = 'O''Brien'";
        assertThat(MaskedStatement.of(new StatementText(sql, SqlDialect.PRESTO)).text())
                .isEqualTo("SELECT \"a b\" FROM t WHERE p = ? AND n = ?");
    }

    @Test
    void aFingerprintDependsOnShapeAndApplicationAlone() {
        String fingerprint =
                spark("SELECT a FROM t WHERE b IN (1, 2) AND c = 'x'").fingerprint("billing");

        assertThat(spark("select `A`\nfrom T /* again */ where b in(-7) and c=?;")
                        .fingerprint("billing"))
                .isEqualTo(fingerprint);
        assertThat(List.of(
                        spark("SELECT a FROM t WHERE b IN (1, 2) AND c = 'x'").fingerprint("care"),
                        spark("SELECT a FROM t WHERE b IN (1, 2) OR c = 'x'").fingerprint("billing"),
                        spark("SELECT a FROM t WHERE b IN (1, 2) AND c = x").fingerprint("billing"),
                        spark("SELECT a FROM u WHERE b IN (1, 2) AND c = 'x'").fingerprint("billing")))
                .doesNotContain(fingerprint)
                .doesNotHaveDuplicates();
    }

    @Test
    void aMessageKeepsOnlyWhatIsKnownToBeHarmless() {
        assertThat(MaskedMessages.mask("invalid input syntax for type numeric: Ann Lee 张伟 +86-130 a1@b.cn", Set.of()))
                .isEqualTo("invalid input syntax for type numeric: ?");
        assertThat(MaskedMessages.mask("cannot resolve '(msisdn = 861)' at line 1, column 8", Set.of("MSISDN")))
                .isEqualTo("cannot resolve '(msisdn = ?)' at line 1, column 8");
        assertThat(MaskedMessages.mask(
                        "java.io.IOException: No space left on device\n\tat a.B$1.run(B.java:12)", Set.of()))
                .isEqualTo("java.io.IOException: No space left on device\n\tat a.B$1.run(B.java:12)");
    }
}

package io.carbide.router.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.sql.SqlDialect;
import io.carbide.engine.sql.StatementText;
import java.util.List;
import java.util.Set;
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

package io.carbide.engine.assign;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.catalyst.Expressions;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.Option;

class LossTest {
    private static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
            1                             | BIGINT         | INT            | unwatched
            1                             | INT            | DOUBLE         | unwatched
            1                             | DECIMAL(15,2)  | DOUBLE         | unwatched
            1                             | DECIMAL(9,2)   | DECIMAL(5,3)   | unwatched
            1                             | DECIMAL(9,0)   | INT            | unwatched
            0.1                           | FLOAT          | DOUBLE         | unwatched
            1                             | STRING         | INT            | unwatched
            1.5                           | DOUBLE         | STRING         | unwatched
            2026-01-01                    | DATE           | TIMESTAMP      | unwatched
            2.00                          | DECIMAL(3,2)   | INT            | kept
            -0.01                         | DECIMAL(3,2)   | INT            | lost
            1.230                         | DECIMAL(4,3)   | DECIMAL(9,2)   | kept
            1.235                         | DECIMAL(4,3)   | DECIMAL(9,2)   | lost
            -0.0                          | DOUBLE         | INT            | kept
            1.5                           | FLOAT          | BIGINT         | lost
            4611686018427387904           | DOUBLE         | BIGINT         | kept
            9223372036854775808           | DOUBLE         | BIGINT         | lost
            0.1                           | DOUBLE         | DECIMAL(38,30) | kept
            0.1                           | FLOAT          | DECIMAL(9,2)   | kept
            1.239                         | DOUBLE         | DECIMAL(9,2)   | lost
            1e-9                          | DOUBLE         | DECIMAL(9,2)   | lost
            9007199254740992              | BIGINT         | DOUBLE         | kept
            9007199254740993              | BIGINT         | DOUBLE         | lost
            9223372036854775807           | BIGINT         | DOUBLE         | lost
            -9223372036854775808          | BIGINT         | DOUBLE         | kept
            16777217                      | INT            | FLOAT          | lost
            0.1                           | DECIMAL(38,30) | DOUBLE         | kept
            0.1234567890123456789         | DECIMAL(38,30) | DOUBLE         | lost
            0.1                           | DOUBLE         | FLOAT          | kept
            NaN                           | DOUBLE         | FLOAT          | kept
            0.123456789                   | DOUBLE         | FLOAT          | lost
            1e300                         | DOUBLE         | FLOAT          | lost
            1e-300                        | DOUBLE         | FLOAT          | lost
            ' 1.50 '                      | STRING         | DECIMAL(9,1)   | kept
            155e-2                        | STRING         | DECIMAL(9,1)   | lost
            2e23                          | STRING         | DOUBLE         | kept
            0.10000000000000001           | STRING         | DOUBLE         | kept
            -inf                          | STRING         | DOUBLE         | kept
            8613000000000000001           | STRING         | DOUBLE         | lost
            1e999                         | STRING         | DOUBLE         | lost
            1e-999999999                  | STRING         | DOUBLE         | lost
            12d                           | STRING         | DOUBLE         | refused
            ' 2026-1-1 '                  | STRING         | DATE           | kept
            2026-01-01T00:00:00Z          | STRING         | DATE           | kept
            2026-01-01 00:00:01           | STRING         | DATE           | lost
            2026-01                       | STRING         | DATE           | lost
            2026-01-01 garbage            | STRING         | DATE           | refused
            2026-01-01Tea                 | STRING         | DATE           | refused
            2026-01-01 25:00:00           | STRING         | DATE           | refused
            2026-01-01 00:00:00.123456000 | STRING         | TIMESTAMP      | kept
            2026-01-01 00:00:00.123000001 | STRING         | TIMESTAMP      | lost
            2026                          | STRING         | TIMESTAMP      | lost
            T12:30                        | STRING         | TIMESTAMP      | lost
            2026-03-29 02:30:00           | STRING         | TIMESTAMP      | lost
            2026-03-29 02:30:00Z          | STRING         | TIMESTAMP      | kept
            2026-01-01 00:00:00 garbage   | STRING         | TIMESTAMP      | refused
            2026-01-01 00:00:00           | TIMESTAMP      | DATE           | kept
            2026-01-01 00:00:00Z          | TIMESTAMP      | DATE           | lost
            2026-01-01 08:00:00           | TIMESTAMP_NTZ  | DATE           | lost
            2026-03-29 01:30:00           | TIMESTAMP_NTZ  | TIMESTAMP      | kept
            2026-03-29 02:30:00           | TIMESTAMP_NTZ  | TIMESTAMP      | lost
            Zoë                           | BINARY         | STRING         | kept
            """)
    void tellsWhatACastDidToAValue(String text, String from, String to, String expected) {
        Expression given = cast(Expressions.literalOf(text), from);

        assertThat(outcome(given, cast(given, to))).isEqualTo(expected);
    }

    private static Expression cast(Expression value, String type) {
        return new Cast(value, DataType.fromDDL(type), Option.apply(ZONE.getId()), EvalMode.ANSI());
    }

    private static String outcome(Expression given, Expression stored) {
        Optional<Loss> loss = Loss.between(given.dataType(), stored.dataType(), ZONE);
        try {
            return loss.map(watch -> watch.occurred(given.eval(null), stored.eval(null)) ? "lost" : "kept")
                    .orElse("unwatched");
        } catch (IllegalArgumentException | DateTimeException e) {
            return "refused";
        }
    }
}

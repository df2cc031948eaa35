package io.carbide.store.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeyTest {
    private static Key.Text bytes(int... values) {
        byte[] bytes = new byte[values.length];
        for (int i = 0; i < values.length; i++) {
            bytes[i] = (byte) values[i];
        }
        return new Key.Text(bytes);
    }

    @Test
    void textsAreOrderedByUnsignedBytes() {
        assertThat(List.<Key>of(bytes(), bytes(0), bytes(0, 0), bytes(0x7F), bytes(0x7F, 0xFF), bytes(0x80)))
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void textsWithTheSameBytesAreEqual() {
        assertThat(bytes(1, 2))
                .isEqualTo(bytes(1, 2))
                .hasSameHashCodeAs(bytes(1, 2))
                .isNotEqualTo(bytes(1, 2, 0));
    }

    @Test
    void everyKeyButTheGreatestLongHasANext() {
        assertThat(new Key.Whole(-1).next()).isEqualTo(new Key.Whole(0));
        assertThat(new Key.Whole(Long.MAX_VALUE).next()).isNull();
        assertThat(new Key.Wide(BigInteger.valueOf(Long.MAX_VALUE)).next())
                .isEqualTo(new Key.Wide(BigInteger.TWO.pow(63)));
        assertThat(bytes(7).next()).isEqualTo(bytes(7, 0));
    }

    @Test
    void theKeyAfterAPrefixCarriesPastFullBytes() {
        assertThat(bytes(1, 0x7F).afterPrefix()).isEqualTo(bytes(1, 0x80));
        assertThat(bytes(1, 0xFF, 0xFF).afterPrefix()).isEqualTo(bytes(2));
        assertThat(bytes(0xFF).afterPrefix()).isNull();
        assertThat(bytes().afterPrefix()).isNull();
    }

    @Test
    void storedHashesNeverChange() {
        // Iceberg hashes in the same way, and these are the examples of its specification.
        assertThat(new Key.Whole(34).stableHash()).isEqualTo(2017239379);
        assertThat(new Key.Wide(BigInteger.valueOf(1420)).stableHash()).isEqualTo(-500754589);
        assertThat(bytes("iceberg".chars().toArray()).stableHash()).isEqualTo(1210000089);
    }
}

package io.carbide.engine.patch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.carbondata.core.datastore.page.statistics.PrimitivePageStatsCollector;
import org.apache.carbondata.core.util.ByteUtil;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class CarbonSetupTest {
    @BeforeAll
    static void patch() {
        CarbonSetup.apply();
    }

    /** Unpatched, each of these throws NoSuchMethodError on Java 17, which CarbonData turns into NULL. */
    @Test
    void numbersAreReadFromBytes() {
        byte[] bytes = {0, 0, 0, 0, 0, 0, 1, 2};
        assertThat(ByteUtil.toLong(bytes, 0, 8)).isEqualTo(258);
        assertThat(ByteUtil.toInt(bytes, 4, 4)).isEqualTo(258);
        assertThat(ByteUtil.toShort(bytes, 6, 2)).isEqualTo((short) 258);
    }

    @Test
    void doublesAreNeverScaledToIntegersAndNaNIsWithinTheMaximum() {
        PrimitivePageStatsCollector page =
                PrimitivePageStatsCollector.newInstance(org.apache.carbondata.core.metadata.datatype.DataTypes.DOUBLE);
        page.update(-0.0);
        assertThat(page.getDecimalCount()).isNegative();
        page.update(Double.NaN);
        assertThat(page.getMax()).isEqualTo(Double.POSITIVE_INFINITY);
    }

    @Test
    void aPatchThatComesTooLateStopsTheStart() {
        assertThatThrownBy(() -> new WidenUnsafeOffsets().install())
                .hasMessageContaining("was it loaded before Carbide started?");
    }
}

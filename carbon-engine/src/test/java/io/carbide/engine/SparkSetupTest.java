package io.carbide.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;

class SparkSetupTest {
    private static SparkConf on(String master) {
        return new SparkConf(false).setMaster(master);
    }

    private static boolean authenticates(SparkConf conf) {
        SparkSetup.authenticatePorts(conf);
        return conf.getBoolean("spark.authenticate", false);
    }

    @Test
    void portsAreAuthenticatedAndAStandaloneClusterNeedsASecretOrARefusal() {
        String standalone = "spark://master.example.com:7077";
        assertThat(authenticates(on("yarn"))).isTrue();
        assertThat(authenticates(on(standalone).set("spark.authenticate.secret", "shared")))
                .isTrue();
        assertThat(authenticates(on(standalone).set("spark.authenticate", "false")))
                .isFalse();
        assertThatThrownBy(() -> authenticates(on(standalone)))
                .hasMessageContainingAll("needs spark.authenticate.secret", "spark.authenticate=false");
    }
}

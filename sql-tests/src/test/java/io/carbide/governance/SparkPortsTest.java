package io.carbide.governance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.testing.TestWarehouse;
import org.apache.spark.SecurityManager;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.RpcEnv;
import org.junit.jupiter.api.Test;
import scala.Option;

class SparkPortsTest {
    private static String callDriver(SparkEnv driver, SecurityManager security) {
        RpcEnv client = RpcEnv.create("client", "127.0.0.1", 0, new SparkConf(false), security, true);
        try {
            return client.setupEndpointRef(driver.rpcEnv().address(), "HeartbeatReceiver")
                    .name();
        } finally {
            client.shutdown();
        }
    }

    @Test
    void theEmbeddedSparkAnswersOnlyThoseWhoHaveItsSecret() {
        SparkEnv driver = TestWarehouse.shared().engine().spark().env();
        SecurityManager noSecret = new SecurityManager(
                new SparkConf(false), Option.empty(), SecurityManager.$lessinit$greater$default$3());
        assertThatThrownBy(() -> callDriver(driver, noSecret)).hasStackTraceContaining("Expected SaslMessage");
        assertThat(callDriver(driver, driver.securityManager())).isEqualTo("HeartbeatReceiver");
    }
}

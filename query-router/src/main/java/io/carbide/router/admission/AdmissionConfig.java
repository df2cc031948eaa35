package io.carbide.router.admission;

import java.time.Duration;

/**
 * The limits on statements that need Spark.
 *
 * @param timeout for waiting and running together; zero for none
 */
public record AdmissionConfig(int maxRunning, int maxQueued, Duration timeout) {
    public static final AdmissionConfig DEFAULT = new AdmissionConfig(8, 100, Duration.ZERO);
}

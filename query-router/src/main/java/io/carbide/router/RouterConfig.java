package io.carbide.router;

import io.carbide.router.admission.AdmissionConfig;
import io.carbide.router.event.HistoryConfig;
import io.carbide.router.fallback.FallbackConfig;

/**
 * The pipeline's limits and engines.
 *
 * @param resultCacheBytes zero for no cache
 */
public record RouterConfig(
        AdmissionConfig admission, FallbackConfig fallback, HistoryConfig history, long resultCacheBytes) {
    public static final RouterConfig DEFAULT =
            new RouterConfig(AdmissionConfig.DEFAULT, FallbackConfig.DEFAULT, HistoryConfig.DEFAULT, 64 << 20);
}

package io.carbide.governance.signin;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbide.state.error.ErrorCode;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Counts failures by user and address together, so that nobody can lock a user out from elsewhere. */
final class FailedSignIns {
    /** An address may fail for this many users' worth, which stops it from trying one password on all. */
    private static final int USERS_PER_ADDRESS = 10;

    private static final int MAX_COUNTS = 100_000;

    private final SignInConfig config;
    private final Cache<List<String>, Integer> counts;

    FailedSignIns(SignInConfig config, InstantSource clock) {
        this.config = config;
        this.counts = Caffeine.newBuilder()
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
                .expireAfterWrite(config.lockout())
                .maximumSize(MAX_COUNTS)
                .build();
    }

    void check(String user, String address) {
        if (count(List.of(address, user)) >= config.maxFailures()
                || count(List.of(address)) >= (long) USERS_PER_ADDRESS * config.maxFailures()) {
            throw ErrorCode.TOO_MANY_REQUESTS.error(
                    "Too many failed sign-ins from %s. Try again %d seconds after the last",
                    address, config.lockout().toSeconds());
        }
    }

    private int count(List<String> key) {
        return Objects.requireNonNullElse(counts.getIfPresent(key), 0);
    }

    void add(String user, String address) {
        counts.asMap().merge(List.of(address, user), 1, Integer::sum);
        counts.asMap().merge(List.of(address), 1, Integer::sum);
    }
}

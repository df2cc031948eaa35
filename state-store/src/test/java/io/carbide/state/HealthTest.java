package io.carbide.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.state.Health.Problem;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class HealthTest {
    @Test
    void aProblemIsATroubleOnlyIfItStopsStatements() {
        AtomicReference<Optional<Problem>> problem = new AtomicReference<>(Optional.empty());
        try (Health health = new Health()) {
            health.watch(problem::get);
            assertThat(health.problems()).isEmpty();

            problem.set(Optional.of(Problem.degrading("fan", "The fan rattles")));
            assertThat(health.problems()).extracting(Problem::name).containsExactly("fan");
            assertThat(health.trouble()).isEmpty();

            problem.set(Optional.of(Problem.stopping("fan", "The fan has stopped")));
            assertThat(health.trouble()).contains("The fan has stopped");
        }
    }
}

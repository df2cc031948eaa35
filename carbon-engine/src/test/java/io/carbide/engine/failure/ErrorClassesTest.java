package io.carbide.engine.failure;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Fails when Spark renames an error class that Carbide goes by, or gives a number to another error. */
class ErrorClassesTest {
    private final JsonNode catalogue = Failures.sparksCatalogue();

    ErrorClassesTest() throws IOException {}

    @Test
    void eachClassThatHasACodeIsSparks() {
        assertThat(Failures.CODES.keySet()).allMatch(catalogue::has);
    }

    @Test
    void theNumberedClassesAreThoseOfAJoinsTable() {
        assertThat(MemoryFailures.OF_JOINS)
                .map(name -> catalogue.path(name).path("message").toString())
                .allSatisfy(message -> assertThat(message).containsPattern("hash relation|broadcast"));
    }
}

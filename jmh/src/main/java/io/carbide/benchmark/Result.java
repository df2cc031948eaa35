package io.carbide.benchmark;

import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * One comparison, as a line of JSON in the file that all runs on a data folder add to.
 *
 * @param headline whether it is a main figure, and against that peer's best layout
 */
record Result(String work, Figure carbide, String other, Figure theirs, boolean headline) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Oldest first. */
    static List<Result> readAll(Path file) throws IOException {
        if (Files.notExists(file)) {
            return List.of();
        }
        try (MappingIterator<Result> results = JSON.readerFor(Result.class).readValues(file.toFile())) {
            return results.readAll();
        }
    }

    void appendTo(Path file) throws IOException {
        Files.writeString(
                file, JSON.writeValueAsString(this) + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    /** How many times faster Carbide is. */
    double speedUp() {
        return theirs.millis() / carbide.millis();
    }

    double leastSpeedUp() {
        return theirs.low() / carbide.high();
    }

    double mostSpeedUp() {
        return theirs.high() / carbide.low();
    }
}

package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.objects.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** The cluster on MinIO. */
class ClusterOnS3Test extends ClusterSteps<Bucket> {
    @Override
    Bucket newStorage(Path place) throws IOException {
        return new Bucket(place);
    }

    @Test
    @Order(10)
    void noLogHoldsTheSecretKey() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(file -> file.toString().matches(".*(\\.log|\\.out|/stderr|/stdout)")))
                    .hasSizeGreaterThan(8)
                    .allSatisfy(log -> assertThat(log).content().doesNotContain(ObjectStore.SECRET_KEY));
        }
    }
}

package io.carbide.table;

import io.carbide.testing.OnObjectStore;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/** The same writes, on MinIO. */
@Tag("slow")
@ExtendWith(OnObjectStore.class)
class ModelOnObjectStoreTest extends ModelTest {
    @Override
    Path export() {
        String prefix = OnObjectStore.prefixOf("model");
        Path copy = TestWarehouse.newFolder();
        try {
            for (String key : OnObjectStore.store().keys(prefix)) {
                if (key.matches(".*(/table(update)?status.*|\\.deletedelta)")) {
                    Path file = copy.resolve(key.substring(prefix.length()));
                    Files.createDirectories(file.getParent());
                    Files.write(file, OnObjectStore.store().get(key));
                }
            }
            return copy;
        } catch (NoSuchKeyException deletedMeanwhile) {
            return export();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

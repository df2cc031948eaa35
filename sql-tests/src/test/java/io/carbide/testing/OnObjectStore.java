package io.carbide.testing;

import io.carbide.objects.ObjectStore;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Keeps the shared warehouse's tables on MinIO while a class of tests runs. Tag such a class {@code slow}. */
public final class OnObjectStore implements BeforeAllCallback, AfterAllCallback {
    /** Failures come sooner, and a file of a few megabytes is sent in parts. */
    static final Map<String, String> SETTINGS = Map.of(
            "spark.hadoop.fs.s3a.retry.interval", "5ms",
            "spark.hadoop.fs.s3a.retry.throttle.interval", "1ms",
            "spark.hadoop.fs.s3a.retry.throttle.limit", "3",
            "spark.hadoop.fs.s3a.multipart.size", "5M");

    private static ObjectStore store;

    public static ObjectStore store() {
        return store;
    }

    /** What the keys of a table's files begin with. */
    public static String prefixOf(String table) {
        return TestWarehouse.shared().engine().warehouse().name() + "/default.tables/"
                + TableFiles.folder(table).getFileName() + "/";
    }

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        store = new ObjectStore(TestWarehouse.newFolder());
        TestWarehouse.keepTablesIn(store);
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        TestWarehouse.keepTablesIn(null);
        // Hadoop would keep its client of this store for the next one.
        FileSystem.closeAll();
        store.close();
    }
}

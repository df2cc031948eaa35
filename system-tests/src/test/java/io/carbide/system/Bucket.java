package io.carbide.system;

import io.carbide.objects.ObjectStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** MinIO as a cluster's storage. */
record Bucket(ObjectStore store) implements RemoteStorage {
    Bucket(Path folder) throws IOException {
        this(new ObjectStore(folder));
    }

    @Override
    public String url(String folder) {
        return store.url(folder);
    }

    @Override
    public List<String> hadoopSettings() {
        return store.settings().entrySet().stream()
                .map(setting -> StringUtils.removeStart(setting.getKey(), "spark.hadoop.") + "=" + setting.getValue())
                .toList();
    }

    @Override
    public void takeAway() {
        store.relay().cutOff();
    }

    @Override
    public void bringBack() {
        store.relay().heal();
    }

    Storage warehouse() {
        return new Storage(
                "storage.warehouse = " + url("carbide") + "\n" + configuration(),
                () -> store.keys("carbide/default.tables/").stream()
                        .map(Path::of)
                        .toList());
    }

    @Override
    public void close() throws IOException {
        store.close();
    }
}

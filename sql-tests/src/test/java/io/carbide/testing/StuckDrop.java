package io.carbide.testing;

import java.util.concurrent.Semaphore;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.MetaStoreEventListener;
import org.apache.hadoop.hive.metastore.events.DropTableEvent;

/** Holds up the drop of any table named {@code stuck} inside the metastore's transaction, with all its rows locked. */
public final class StuckDrop extends MetaStoreEventListener {
    public static final Semaphore RELEASE = new Semaphore(0);

    public StuckDrop(Configuration configuration) {
        super(configuration);
    }

    @Override
    public void onDropTable(DropTableEvent event) {
        if (event.getTable().getTableName().equals("stuck")) {
            RELEASE.acquireUninterruptibly();
        }
    }
}

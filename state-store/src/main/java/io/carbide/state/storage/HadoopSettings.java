package io.carbide.state.storage;

import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;

/**
 * Where Hadoop's settings come from. A {@link Location} travels to executors as text, so it cannot be given them: the engine
 * provides them as a service, in each JVM.
 */
public interface HadoopSettings {
    /** Without an engine, those of Hadoop's own files. */
    HadoopSettings PROVIDED = ServiceLoader.load(HadoopSettings.class, HadoopSettings.class.getClassLoader())
            .findFirst()
            .orElse(Configuration::new);

    Configuration configuration();

    /** Shared, so not to be changed. */
    static Configuration current() {
        return PROVIDED.configuration();
    }
}

package io.carbide.engine.patch;

import java.util.HashSet;
import java.util.Set;
import org.apache.carbondata.core.constants.CarbonCommonConstants;
import org.apache.carbondata.core.constants.CarbonLoadOptionConstants;
import org.apache.carbondata.core.util.CarbonProperties;

/** Makes CarbonData safe to use in this JVM: the driver's, an executor's or a benchmark peer's. */
public final class CarbonSetup {
    private static final Set<String> INSTALLED = new HashSet<>();

    private CarbonSetup() {}

    /** Installs and checks every class patch, and sets CarbonData's process-wide properties. Repeating it does nothing. */
    public static synchronized void apply() {
        applyJava17Patch();
        if (install(new StoreDoublesExactly())) {
            CarbonProperties.getInstance()
                    .addProperty(CarbonCommonConstants.CARBON_WRITTEN_BY_APPNAME, "Carbide")
                    // Heap pages fail once a column has too many values for its local dictionary.
                    .addProperty(CarbonCommonConstants.ENABLE_UNSAFE_COLUMN_PAGE, "true")
                    .addProperty(CarbonLoadOptionConstants.ENABLE_CARBON_LOAD_DIRECT_WRITE_TO_STORE_PATH, "true");
        }
    }

    /**
     * The one patch without which stock CarbonData cannot run on Java 17. Stock readers call it on Spark 3.1, so it may
     * use nothing but this package, CarbonData and {@code xbean-asm9-shaded}.
     */
    public static synchronized void applyJava17Patch() {
        install(new WidenUnsafeOffsets());
    }

    private static boolean install(ClassPatch patch) {
        if (INSTALLED.contains(patch.getClass().getName())) {
            return false;
        }
        patch.install();
        return INSTALLED.add(patch.getClass().getName());
    }
}

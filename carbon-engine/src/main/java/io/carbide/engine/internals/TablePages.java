package io.carbide.engine.internals;

import java.io.IOException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import org.apache.carbondata.core.datastore.page.EncodedTablePage;
import org.apache.carbondata.processing.store.CarbonFactDataHandlerModel;
import org.apache.carbondata.processing.store.TablePage;

/** The members of CarbonData's {@link TablePage} that writing a file needs. The class is public, but they are not. */
public final class TablePages {
    private static final Constructor<TablePage> NEW_PAGE;
    private static final Field ENCODED;
    private static final Method FREE_PAGE;

    static {
        try {
            NEW_PAGE = TablePage.class.getDeclaredConstructor(CarbonFactDataHandlerModel.class, int.class);
            ENCODED = TablePage.class.getDeclaredField("encodedTablePage");
            FREE_PAGE = TablePage.class.getDeclaredMethod("freeMemory");
            AccessibleObject.setAccessible(new AccessibleObject[] {NEW_PAGE, ENCODED, FREE_PAGE}, true);
        } catch (NoSuchMethodException | NoSuchFieldException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private TablePages() {}

    /** A page with no values of its own, in which encoded ones are handed to CarbonData's file writer. */
    public static TablePage newCarrier(CarbonFactDataHandlerModel model) throws IOException {
        try {
            // The writer would leave out a last page of no rows.
            TablePage page = NEW_PAGE.newInstance(model, 1);
            FREE_PAGE.invoke(page);
            return page;
        } catch (ReflectiveOperationException e) {
            throw new IOException("Cannot make a page", e);
        }
    }

    public static void fill(TablePage carrier, EncodedTablePage encoded) {
        try {
            ENCODED.set(carrier, encoded);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}

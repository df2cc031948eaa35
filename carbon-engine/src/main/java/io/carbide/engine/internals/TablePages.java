package io.carbide.engine.internals;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import org.apache.carbondata.processing.store.CarbonFactDataHandlerModel;
import org.apache.carbondata.processing.store.TablePage;

/** The members of CarbonData's {@link TablePage} that writing a file needs. The class is public, but they are not. */
public final class TablePages {
    private static final Constructor<TablePage> NEW_PAGE;
    private static final Method ENCODE_PAGE;
    private static final Method FREE_PAGE;

    static {
        try {
            NEW_PAGE = TablePage.class.getDeclaredConstructor(CarbonFactDataHandlerModel.class, int.class);
            ENCODE_PAGE = TablePage.class.getDeclaredMethod("encode");
            FREE_PAGE = TablePage.class.getDeclaredMethod("freeMemory");
            AccessibleObject.setAccessible(new AccessibleObject[] {NEW_PAGE, ENCODE_PAGE, FREE_PAGE}, true);
        } catch (NoSuchMethodException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private TablePages() {}

    public static TablePage create(CarbonFactDataHandlerModel model, int rows) throws ReflectiveOperationException {
        return NEW_PAGE.newInstance(model, rows);
    }

    public static void encode(TablePage page) throws ReflectiveOperationException {
        ENCODE_PAGE.invoke(page);
    }

    public static void free(TablePage page) throws ReflectiveOperationException {
        FREE_PAGE.invoke(page);
    }
}

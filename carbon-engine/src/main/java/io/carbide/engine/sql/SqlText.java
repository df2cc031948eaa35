package io.carbide.engine.sql;

/** Quotes users' text for statements that Carbide prints, so that parsing them gives the same text back. */
public final class SqlText {
    private SqlText() {}

    public static String identifier(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    public static String string(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }
}

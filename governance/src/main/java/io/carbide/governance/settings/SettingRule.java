package io.carbide.governance.settings;

/** What becomes of the value that a client sends for a setting. */
public sealed interface SettingRule {
    /** The value is used. */
    record Allow() implements SettingRule {}

    /** The server's value is used. */
    record Block() implements SettingRule {}

    /** The nearest value from {@code lowest} to {@code highest} is used. Both are written as the setting's values are. */
    record Clamp(String lowest, String highest) implements SettingRule {}

    /** Reads {@code allow}, {@code block} or {@code LOWEST..HIGHEST}. */
    static SettingRule parse(String text) {
        String[] bounds = text.split("\\s*\\.\\.\\s*");
        if (bounds.length == 2) {
            return new Clamp(bounds[0], bounds[1]);
        }
        return switch (text) {
            case "allow" -> new Allow();
            case "block" -> new Block();
            default ->
                throw new IllegalArgumentException("write allow, block or a range such as 1..100, not '" + text + "'");
        };
    }
}

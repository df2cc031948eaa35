package io.carbide.hive.migrate;

import io.carbide.engine.sql.Script;
import java.util.List;
import java.util.function.Supplier;

/**
 * A script, or the DDL.
 *
 * @param name its path below the folder of scripts
 * @param text reads it, or throws a {@link CarbideException} that says why not
 */
public record ScriptFile(String name, Supplier<String> text) {
    List<Script.Statement> statements() {
        return Script.parseAsBeeline(text.get().replace("\r\n", "\n").replace('\r', '\n'))
                .all();
    }
}

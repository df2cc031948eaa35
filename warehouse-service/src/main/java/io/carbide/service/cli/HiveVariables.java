package io.carbide.service.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The option of every command that reads Hive scripts. */
final class HiveVariables {
    @Option(
            names = "--hivevar",
            paramLabel = "NAME=VALUE",
            description = "The value of $${hivevar:NAME}. May be repeated.")
    private Map<String, String> values = new LinkedHashMap<>();

    Map<String, String> values() {
        return values;
    }
}

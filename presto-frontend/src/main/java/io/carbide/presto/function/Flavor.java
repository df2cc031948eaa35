package io.carbide.presto.function;

import java.util.Locale;

/** Which engine a client believes it is talking to. The two differ in headers, encodings and some answers. */
public enum Flavor {
    PRESTO("Presto", "0.284"),
    TRINO("Trino", "434");

    private final String title;
    private final String version;

    Flavor(String title, String version) {
        this.title = title;
        this.version = version;
    }

    public String header(String name) {
        return "X-" + title + "-" + name;
    }

    /** The release whose answers Carbide gives. */
    public String version() {
        return version;
    }

    /** The name under which Spark knows this engine's version of a function or operator. */
    public String sparkName(String function) {
        return title.toLowerCase(Locale.ROOT) + "_" + function;
    }
}

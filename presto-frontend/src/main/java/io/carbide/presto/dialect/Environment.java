package io.carbide.presto.dialect;

import io.carbide.presto.function.Flavor;

/**
 * What a translation depends on besides the statement's text.
 *
 * @param sparkDialect whether the session asked for its statements to be passed on untranslated
 */
public record Environment(Flavor flavor, boolean sparkDialect, String user, String schema) {}

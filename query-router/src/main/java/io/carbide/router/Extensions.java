package io.carbide.router;

import io.carbide.engine.spi.StatementHandler;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.spi.SystemTable;
import io.carbide.engine.spi.UpkeepPlanner;
import io.carbide.router.event.QueryListener;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSessionExtensions;

/**
 * What the other modules add to the pipeline.
 *
 * @param parsers are asked in order, before Spark's grammar
 * @param handlers are asked in order, for each statement of Spark's grammar that is no query
 * @param rules adds the Catalyst rules to a new session
 * @param sessionDefaults Spark SQL settings for every session, unless the configuration sets them
 */
public record Extensions(
        List<StatementParser> parsers,
        List<StatementHandler> handlers,
        List<SystemTable> systemTables,
        List<UpkeepPlanner> upkeep,
        Consumer<SparkSessionExtensions> rules,
        Map<String, String> sessionDefaults,
        QueryListener listener) {
    public Extensions {
        parsers = List.copyOf(parsers);
        handlers = List.copyOf(handlers);
        systemTables = List.copyOf(systemTables);
        upkeep = List.copyOf(upkeep);
        sessionDefaults = Map.copyOf(sessionDefaults);
    }

    Extensions plus(StatementParser parser, List<SystemTable> tables) {
        return new Extensions(
                Stream.concat(parsers.stream(), Stream.of(parser)).toList(),
                handlers,
                Stream.concat(systemTables.stream(), tables.stream()).toList(),
                upkeep,
                rules,
                sessionDefaults,
                listener);
    }
}

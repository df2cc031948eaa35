package io.carbide.table.ddl;

import com.google.common.base.Splitter;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.mapping.DeclaredMapping;
import io.carbide.partition.mapping.Mappings;
import io.carbide.partition.scheme.Level;
import io.carbide.partition.scheme.Scheme;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Declared mappings as table properties: {@code 'MAPPING.source'='expression'}, or {@code 'MAPPING.source.target'} to name
 * the column that it computes, and a {@code MAPPING_ZONE} with the same ending.
 */
final class MappingProperties {
    private MappingProperties() {}

    static TableDefinition declare(TableDefinition plain, TableOptions options, StatementContext context) {
        TableDefinition table = plain;
        for (Level level : Level.values()) {
            Optional<Scheme> scheme = level.schemeOf(plain);
            if (level == Level.SECOND && scheme.isEmpty()) {
                break;
            }
            for (Map.Entry<String, String> mapping :
                    options.takeAll(level.property("MAPPING.")).entrySet()) {
                // No column's name has a dot.
                List<String> names = Splitter.on('.').limit(2).splitToList(mapping.getKey());
                Optional<Column> target = names.size() > 1
                        ? Optional.of(plain.column(names.get(1)))
                        : scheme.filter(second -> level == Level.SECOND).map(second -> plain.column(second.column()));
                ZoneId zone = options.takeZone(level.property("MAPPING_ZONE.") + mapping.getKey())
                        .orElse(context.zone());
                table = Mappings.declare(table, table.column(names.get(0)), target, mapping.getValue(), zone, context);
            }
        }
        return table;
    }

    static Map<String, String> of(TableDefinition table) {
        Map<String, String> properties = new LinkedHashMap<>();
        for (DeclaredMapping mapping : DeclaredMapping.of(table)) {
            String ending = table.column(mapping.column()).name()
                    + (mapping.computesTheOnlyPartitionColumn(table)
                            ? ""
                            : "." + table.column(mapping.target()).name());
            properties.put("MAPPING." + ending, mapping.expressionIn(table));
            properties.put("MAPPING_ZONE." + ending, mapping.zone());
        }
        return properties;
    }
}

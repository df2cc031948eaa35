package io.carbide.ingest;

import io.carbide.engine.statement.StatementContext;
import io.carbide.ingest.file.Limits;
import io.carbide.ingest.file.Names;
import io.carbide.ingest.file.RecordParser;
import io.carbide.ingest.file.Workers;
import io.carbide.ingest.row.Inference;
import io.carbide.ingest.value.Field;
import io.carbide.ingest.value.Spelling;
import io.carbide.ingest.value.TargetColumn;
import io.carbide.ingest.value.TypeGuess;
import io.carbide.ingest.value.TypeObserver;
import io.carbide.state.error.CarbideException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the columns that a batch of records needs. A field that cannot become one harms only the records that have it. */
final class NewFields {
    /** A longer one is data in the place of a name. */
    private static final int LONGEST_NAME = 128;

    private final LoadTarget target;
    private final LoadOptions options;
    private final StatementContext context;
    private final Spelling spelling;
    private final TypeObserver observer;
    private final int room;
    private final Map<String, String> keysByName = new HashMap<>();
    private final Map<String, Found> found = new LinkedHashMap<>();
    private final Map<String, String> objections = new HashMap<>();

    private record Found(String name, TypeGuess guess) {}

    NewFields(LoadTarget target, LoadOptions options, StatementContext context) {
        this.target = target;
        this.options = options;
        this.context = context;
        this.spelling = options.spelling(context.zone());
        this.observer = new TypeObserver(spelling);
        this.room = Limits.COLUMNS - target.names().size();
    }

    /** Takes one record's fields into account, and names those that it cannot be stored without. */
    List<String> observe(List<RecordParser.Stray> strays) {
        List<RecordParser.Stray> valued = new ArrayList<>();
        for (RecordParser.Stray stray : strays) {
            Field trimmed = Field.of(stray.value().toString(), stray.value().kind());
            trimmed.trim();
            if (!spelling.isNull(trimmed)) {
                valued.add(stray);
            }
        }
        List<String> names = valued.stream().map(RecordParser.Stray::name).toList();
        long unseen =
                names.stream().filter(name -> !found.containsKey(keyOf(name))).count();
        // A record that stays bad must add nothing.
        if (found.size() + unseen <= room && names.stream().allMatch(this::canNameColumn)) {
            for (RecordParser.Stray stray : valued) {
                Found field = found.computeIfAbsent(
                        keyOf(stray.name()), key -> new Found(Names.column(stray.name()), new TypeGuess()));
                observer.observe(stray.value(), field.guess(), () -> "a value is in doubt");
            }
        }
        return names;
    }

    private String keyOf(String name) {
        return keysByName.computeIfAbsent(name, Names::key);
    }

    private boolean canNameColumn(String name) {
        return !keyOf(name).isEmpty() && name.length() <= LONGEST_NAME;
    }

    /** The columns for all that was observed. */
    List<TargetColumn> decide() {
        List<TargetColumn> columns = new ArrayList<>();
        if (found.isEmpty()) {
            return columns;
        }
        Inference inference = new Inference(spelling, options.statedTypes(), Workers.THIS_THREAD, context::warn);
        found.forEach((key, field) -> {
            try {
                field.guess().dismissDoubt();
                TargetColumn column = inference.columnOf(field.name(), field.guess());
                NewColumns.define(List.of(column), target.table().name(), context);
                columns.add(column);
            } catch (CarbideException e) {
                objections.put(key, String.valueOf(e.getMessage()));
            }
        });
        return columns;
    }

    /** Why a record with these fields cannot be stored, once {@link #decide} has added all that it can. */
    String objectionTo(List<String> names) {
        for (String name : names) {
            String objection = canNameColumn(name) ? objections.get(keyOf(name)) : "no column can have that name";
            if (objection != null) {
                return "the field %s cannot be added: %s".formatted(Field.show(name), objection);
            }
        }
        return "the record's new fields would give the table more than %,d columns".formatted(Limits.COLUMNS);
    }
}

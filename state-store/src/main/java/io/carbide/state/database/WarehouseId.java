package io.carbide.state.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import java.io.IOException;
import java.util.Optional;
import java.util.UUID;

/**
 * Ties a warehouse's files to one state database, by an id that both hold. Recovery deletes files that the state does
 * not know, so a server must never start on another's files, nor on a folder that is merely empty or unmounted.
 */
public record WarehouseId(Location warehouse, StateDatabase state) {
    public static final String FILE = "carbide.id";
    static final String TABLE = "warehouse_id";

    private record Row(String id, boolean isWritten) {}

    /** Marks a new warehouse as this database's, or checks that it is. */
    public void claim() throws IOException {
        Location file = warehouse.resolve(FILE);
        Optional<Row> known = find();
        if (file.exists()) {
            if (!known.map(Row::id).equals(Optional.of(file.readText()))) {
                throw ErrorCode.INVALID_SETTING.error(
                        "The warehouse %s belongs to another state database. Check storage.warehouse and state.url",
                        warehouse);
            }
        } else if (known.filter(Row::isWritten).isPresent()) {
            throw ErrorCode.INVALID_SETTING.error(
                    "The state database belongs to a warehouse that is not at %s. Check storage.warehouse; if a restore was cut short, begin it again on empty storage",
                    warehouse);
        } else {
            write(known.map(Row::id).orElseGet(() -> add(false)));
        }
        if (known.filter(Row::isWritten).isEmpty()) {
            state.write(handle -> handle.execute("UPDATE warehouse_id SET is_written = TRUE"));
        }
    }

    /** Like {@link #claim}, for a server that writes nothing. */
    public void check() throws IOException {
        Location file = warehouse.resolve(FILE);
        if (!file.exists() || !find().map(Row::id).equals(Optional.of(file.readText()))) {
            throw ErrorCode.INVALID_SETTING.error(
                    "The warehouse of this state database is not at %s. Set storage.warehouse to where the writer keeps it",
                    warehouse);
        }
    }

    private Optional<Row> find() {
        return state.read(handle -> handle.select("SELECT id, is_written FROM warehouse_id")
                .map((row, context) -> new Row(row.getString(1), row.getBoolean(2)))
                .findOne());
    }

    /** Gives an id without which no server will start, until it is passed to {@link #write}. */
    public String withhold() {
        return add(true);
    }

    private String add(boolean isWritten) {
        String id = UUID.randomUUID().toString();
        state.write(handle -> handle.execute("INSERT INTO warehouse_id VALUES (?, ?)", id, isWritten));
        return id;
    }

    public void write(String id) throws IOException {
        warehouse.createFolders();
        warehouse.resolve(FILE).replace(id.getBytes(UTF_8));
    }

    public void probe() throws IOException {
        warehouse.resolve(FILE).status();
    }
}

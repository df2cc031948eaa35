package io.carbide.engine.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.carbide.engine.Engine;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.metastore.Scope;
import io.carbide.state.Json;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.thrift.TBase;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;
import org.apache.thrift.protocol.TJSONProtocol;
import org.jspecify.annotations.Nullable;

/**
 * The metastore as a line for each of Hive's own Thrift objects. Of a metastore that has other users, only the tables
 * in this warehouse are taken.
 */
record MetastoreDump(Engine engine) {
    private static final int TABLES_PER_CALL = 100;

    private record Line(String kind, String thrift) {}

    @FunctionalInterface
    private interface Work {
        void run(IMetaStoreClient metastore) throws TException, IOException;
    }

    /** Only the tables that Carbide stores may be changing. Their entries follow from their definitions, and are left out. */
    void write(BufferedWriter out, BackupFolder.StoredTables stored) {
        for (String database : Scala.list(engine.metastore().listDatabases())) {
            withClient(Scope.of(database), metastore -> {
                writeLine(metastore.getDatabase(database), out);
                for (String function :
                        engine.sharesMetastore() ? List.<String>of() : metastore.getFunctions(database, "*")) {
                    writeLine(metastore.getFunction(database, function), out);
                }
            });
            List<String> names = Scala.list(engine.metastore().listTables(database)).stream()
                    .filter(table -> !stored.names().test(database, table))
                    .toList();
            for (List<String> some : Lists.partition(names, TABLES_PER_CALL)) {
                withClient(Scope.of(database, some), metastore -> {
                    for (Table table : metastore.getTableObjectsByName(database, some)) {
                        if (!table.getParameters().containsKey(stored.property()) && isOwn(table)) {
                            writeTable(table, metastore, out);
                        }
                    }
                });
            }
        }
    }

    private boolean isOwn(Table table) {
        return !engine.sharesMetastore()
                || below(engine.warehouse(), table.getSd().getLocation()).isPresent();
    }

    private static void writeTable(Table table, IMetaStoreClient metastore, BufferedWriter out)
            throws TException, IOException {
        writeLine(table, out);
        if (!table.getPartitionKeys().isEmpty()) {
            for (Partition partition : metastore.listPartitions(table.getDbName(), table.getTableName(), (short) -1)) {
                writeLine(partition, out);
            }
        }
    }

    private static void writeLine(TBase<?, ?> object, BufferedWriter out) throws TException, IOException {
        String thrift = new String(new TSerializer(new TJSONProtocol.Factory()).serialize(object), UTF_8);
        out.append(Json.write(new Line(object.getClass().getSimpleName(), thrift)))
                .append('\n');
    }

    /** Creates the objects, with what lay in the former warehouse now in this one. Nothing else may be running. */
    void read(BufferedReader in, Location former) {
        withClient(Scope.NONE, metastore -> {
            for (String text = in.readLine(); text != null; text = in.readLine()) {
                Line line = Json.read(text, Line.class);
                switch (line.kind()) {
                    case "Database" -> create(parse(line, new Database()), former, metastore);
                    case "Function" -> metastore.createFunction(parse(line, new Function()));
                    case "Table" -> {
                        Table table = parse(line, new Table());
                        move(table.getSd(), former);
                        metastore.createTable(table);
                    }
                    default -> {
                        Partition partition = parse(line, new Partition());
                        move(partition.getSd(), former);
                        metastore.add_partition(partition);
                    }
                }
            }
        });
    }

    private void create(Database database, Location former, IMetaStoreClient metastore) throws TException {
        if (!metastore.getAllDatabases().contains(database.getName())) {
            database.setLocationUri(moved(database.getLocationUri(), former));
            metastore.createDatabase(database);
        }
    }

    private static <T extends TBase<?, ?>> T parse(Line line, T object) throws TException {
        new TDeserializer(new TJSONProtocol.Factory())
                .deserialize(object, line.thrift().getBytes(UTF_8));
        return object;
    }

    /** Spark and CarbonData keep a table's location among the serializer's options too. */
    private void move(StorageDescriptor storage, Location former) {
        if (storage.isSetLocation()) {
            storage.setLocation(moved(storage.getLocation(), former));
            storage.getSerdeInfo()
                    .getParameters()
                    .replaceAll((key, value) ->
                            StringUtils.equalsAnyIgnoreCase(key, "path", "tablepath") ? moved(value, former) : value);
        }
    }

    private String moved(String location, Location former) {
        return below(former, location)
                .map(rest -> engine.warehouse().toHadoopPath() + rest)
                .orElse(location);
    }

    /** What follows the folder's name in a location that is inside it. */
    private static Optional<String> below(Location folder, @Nullable String location) {
        String plain = StringUtils.removeStart(Strings.nullToEmpty(location), "file:");
        return (plain + "/").startsWith(folder + "/")
                ? Optional.of(plain.substring(folder.toString().length()))
                : Optional.empty();
    }

    /** One of Spark's connections: another to an embedded metastore would replace its settings. */
    private void withClient(Scope scope, Work work) {
        engine.metastoreConnections().read(scope, catalog -> catalog.client().withHiveState(() -> {
            try {
                work.run(Hive.get().getMSC());
                return work;
            } catch (TException | HiveException | IOException e) {
                throw new CarbideException(
                        ErrorCode.INTERNAL_ERROR, "Cannot copy the metastore: " + e.getMessage(), null, e);
            }
        }));
    }
}

package io.carbide.table.hive;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import io.carbide.store.values.Domain;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.catalog.BucketSpec;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.HiveHash;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.execution.command.DDLUtils;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.StructField;

/** Where Hive 2 puts a row: in the file whose name begins with the number that its hash gives. */
public final class HiveLayout {
    private static final Pattern FILE_NAME = Pattern.compile("(\\d{6})_\\d+(?:_copy_\\d+)?(?:\\..+)?");

    private HiveLayout() {}

    /** Empty unless the table has Hive's format and buckets. */
    public static Optional<BucketSpec> bucketsOf(CatalogTable table) {
        return Scala.optional(table.bucketSpec()).filter(buckets -> DDLUtils.isHiveTable(table));
    }

    /** Hive 3 changed the hash, and says so in the table. */
    public static boolean hasNewerHash(CatalogTable table) {
        return !Scala.map(table.properties())
                .getOrDefault("bucketing_version", "1")
                .equals("1");
    }

    /** Hive hashes CHAR and VARCHAR differently from STRING, and Spark would not. */
    static boolean canHash(StructField column) {
        return Domain.exists(column.dataType()) || column.dataType() instanceof ByteType;
    }

    public static Expression bucketOf(List<? extends Expression> keys, int buckets) {
        return new Pmod(
                new BitwiseAnd(new HiveHash(Scala.seq(keys)), Expressions.literalOf(Integer.MAX_VALUE)),
                Expressions.literalOf(buckets),
                EvalMode.LEGACY());
    }

    static String fileName(int bucket, int copy) {
        return String.format(Locale.ROOT, "%06d_0%s", bucket, copy == 0 ? "" : "_copy_" + copy);
    }

    /** -1 for a name that is not one of Hive's. */
    public static int bucketOfFile(String name) {
        Matcher matcher = FILE_NAME.matcher(name);
        return matcher.matches() ? Integer.parseInt(matcher.group(1)) : -1;
    }
}

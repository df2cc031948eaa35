package io.carbide.router.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.router.result.ResultColumn;
import io.carbide.state.error.ErrorCode;
import io.carbide.testing.DuckDb;
import io.carbide.testing.TestWarehouse;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Parquet as DuckDB reads it, and Arrow as its own library does. */
@Tag("slow")
class TypedFormatsTest {
    /** @param duckDb the type and the text that DuckDB gives */
    private record Case(String sql, String duckDb, String arrow) {}

    private static final List<Case> CASES = List.of(
            new Case("true", "BOOLEAN true", "Bool true"),
            new Case("CAST(-128 AS TINYINT)", "TINYINT -128", "Int(8, true) -128"),
            new Case("CAST(32767 AS SMALLINT)", "SMALLINT 32767", "Int(16, true) 32767"),
            new Case("-2147483648", "INTEGER -2147483648", "Int(32, true) -2147483648"),
            new Case("9223372036854775807", "BIGINT 9223372036854775807", "Int(64, true) 9223372036854775807"),
            new Case("CAST(0.1 AS FLOAT)", "FLOAT 0.1", "FloatingPoint(SINGLE) 0.1"),
            new Case("double('NaN')", "DOUBLE nan", "FloatingPoint(DOUBLE) NaN"),
            new Case("double('-0.0')", "DOUBLE -0.0", "FloatingPoint(DOUBLE) -0.0"),
            new Case("-12.50", "DECIMAL(4,2) -12.50", "Decimal(4, 2, 128) -12.50"),
            new Case(
                    "-99999999999999.9999",
                    "DECIMAL(18,4) -99999999999999.9999",
                    "Decimal(18, 4, 128) -99999999999999.9999"),
            new Case("CAST(-1 AS DECIMAL(38,1))", "DECIMAL(38,1) -1.0", "Decimal(38, 1, 128) -1.0"),
            new Case("9".repeat(38), "DECIMAL(38,0) " + "9".repeat(38), "Decimal(38, 0, 128) " + "9".repeat(38)),
            new Case("'é😀'", "VARCHAR é😀", "Utf8 é😀"),
            new Case("''", "VARCHAR ", "Utf8 "),
            new Case("x'ff00'", "BLOB \\xFF\\x00", "Binary ff00"),
            new Case("DATE '0001-01-01'", "DATE 0001-01-01", "Date(DAY) -719162"),
            new Case("DATE '1582-10-10'", "DATE 1582-10-10", "Date(DAY) -141432"),
            // The second time that the clocks in Paris showed 02:30 that night.
            new Case(
                    "timestamp_micros(1761442200000001)",
                    "TIMESTAMP WITH TIME ZONE 2025-10-26 01:30:00.000001+00",
                    "Timestamp(MICROSECOND, UTC) 1761442200000001"),
            new Case(
                    "TIMESTAMP_NTZ '1000-01-01 00:00:00.000001'",
                    "TIMESTAMP 1000-01-01 00:00:00.000001",
                    "Timestamp(MICROSECOND, null) 1000-01-01T00:00:00.000001"),
            new Case(
                    "-make_dt_interval(1, 0, 0, 0.000001)",
                    "VARCHAR INTERVAL '-1 00:00:00.000001' DAY TO SECOND",
                    "Duration(MICROSECOND) PT-24H-0.000001S"),
            new Case(
                    "make_ym_interval(-1, -2)",
                    "VARCHAR INTERVAL '-1-2' YEAR TO MONTH",
                    "Interval(MONTH_DAY_NANO) P-14M PT0S"),
            new Case(
                    "make_interval(0, 1, 0, 2, 3)",
                    "VARCHAR 1 months 2 days 3 hours",
                    "Interval(MONTH_DAY_NANO) P1M2D PT3H"),
            new Case(
                    "array(array(1, NULL), array(), NULL)",
                    "INTEGER[][] [[1, NULL], [], NULL]",
                    "List [[1,null],[],null]"),
            new Case(
                    "map(1, named_struct('a', array('x')), 2, NULL)",
                    "MAP(INTEGER, STRUCT(a VARCHAR[])) {1={'a': [x]}, 2=NULL}",
                    "Map(false) [{\"key\":1,\"value\":{\"a\":[\"x\"]}},{\"key\":2}]"),
            new Case(
                    "named_struct('a', 1, 'a', 2)",
                    "STRUCT(a INTEGER, a_2 INTEGER) {'a': 1, 'a_2': 2}",
                    "Struct {\"a\":1,\"a_2\":2}"));

    /** A row of NULLs stands on either side of the values. */
    private static final String ALL_TYPES = IntStream.range(0, CASES.size())
            .mapToObj(i -> "IF(id = 1, %s, NULL) AS c%d".formatted(CASES.get(i).sql(), i))
            .collect(Collectors.joining(", ", "SELECT ", " FROM range(3) ORDER BY id"));

    @TempDir
    private Path folder;

    private static byte[] write(RowsWriter format, String sql) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Request request = Request.of(sql).withSettings(Map.of("spark.sql.session.timeZone", "Europe/Paris"));
        try (Reply reply = TestWarehouse.shared().execute(request)) {
            format.write(reply.columns(), reply.exactRows(), out);
        }
        return out.toByteArray();
    }

    /** @param query has {@code %s} for the file */
    private List<List<String>> inDuckDb(byte[] parquet, String query) throws IOException, SQLException {
        return DuckDb.rows(query.formatted("'" + Files.write(folder.resolve("result.parquet"), parquet) + "'"));
    }

    private static List<List<String>> inArrow(byte[] stream) throws IOException {
        List<List<String>> rows = new ArrayList<>();
        try (BufferAllocator memory = new RootAllocator();
                ArrowStreamReader reader = new ArrowStreamReader(new ByteArrayInputStream(stream), memory)) {
            VectorSchemaRoot batch = reader.getVectorSchemaRoot();
            rows.add(batch.getSchema().getFields().stream()
                    .map(field -> field.getName())
                    .toList());
            while (reader.loadNextBatch()) {
                for (int i = 0; i < batch.getRowCount(); i++) {
                    int row = i;
                    rows.add(batch.getFieldVectors().stream()
                            .map(vector -> vector.isNull(row)
                                    ? null
                                    : vector.getField().getType() + " "
                                            + (vector.getObject(row) instanceof byte[] bytes
                                                    ? HexFormat.of().formatHex(bytes)
                                                    : vector.getObject(row)))
                            .toList());
                }
            }
        }
        return rows;
    }

    @Test
    void everyTypeIsExactInParquet() throws Exception {
        String query = IntStream.range(0, CASES.size())
                .mapToObj(i -> "typeof(c%d) || ' ' || c%<d::VARCHAR".formatted(i))
                .collect(Collectors.joining(", ", "SELECT ", " FROM %s"));
        List<List<String>> rows = inDuckDb(write(ParquetRows::write, ALL_TYPES), query);
        assertThat(rows.get(1)).containsExactlyElementsOf(Lists.transform(CASES, Case::duckDb));
        assertThat(rows.get(0)).containsOnlyNulls().isEqualTo(rows.get(2));
    }

    @Test
    void everyTypeIsExactInArrow() throws IOException {
        List<List<String>> rows = inArrow(write(ArrowRows::write, ALL_TYPES));
        assertThat(rows.get(2)).containsExactlyElementsOf(Lists.transform(CASES, Case::arrow));
        assertThat(rows.get(1)).containsOnlyNulls().isEqualTo(rows.get(3));
    }

    @Test
    void oddNamesAndValuesOfNoTypeAreKept() throws Exception {
        String sql =
                "SELECT 1 AS a, 2 AS a, named_struct('b', 3) AS s, 4 AS `s.b`, NULL AS `x, (y)`, map() AS m, array(NULL) AS n";
        byte[] parquet = write(ParquetRows::write, sql);
        assertThat(inDuckDb(parquet, "SELECT a, a_2, s.b, \"s.b\", \"x, (y)\", m::VARCHAR, n::VARCHAR FROM %s"))
                .containsExactly(Arrays.asList("1", "2", "3", "4", null, "{}", "[NULL]"));
        assertThat(inArrow(write(ArrowRows::write, sql)))
                .hasSize(2)
                .first()
                .isEqualTo(List.of("a", "a_2", "s", "s.b", "x, (y)", "m", "n"));
    }

    @Test
    void aResultWithNoRowsHasItsColumns() throws Exception {
        String sql = "SELECT id FROM range(0)";
        assertThat(inDuckDb(write(ParquetRows::write, sql), "SELECT count(id) FROM %s"))
                .containsExactly(List.of("0"));
        assertThat(inArrow(write(ArrowRows::write, sql))).containsExactly(List.of("id"));
    }

    @Test
    void whatAFormatCannotHoldIsRefusedByName() {
        assertThatThrownBy(() -> write(ParquetRows::write, "SELECT array(struct()) AS hollow"))
                .hasMessage("Parquet cannot hold hollow, which has a struct with no fields");
        assertThatThrownBy(() -> write(ArrowRows::write, "SELECT make_interval(0, 0, 0, 0, 3000000) AS ages"))
                .hasMessageStartingWith("ages holds more hours");
        assertThatThrownBy(() -> write(ArrowRows::write, "SELECT '\\uFFFD' AS sound, array(string(x'ff')) AS broken"))
                .hasMessageStartingWith("broken holds bytes that are not UTF-8");
    }

    /** Fails unless most of what has been taken from it is in the stream by its end. */
    private static Iterator<List<Object>> longValuesThenAFailure(ByteArrayOutputStream out) {
        Random random = new Random(1);
        return IntStream.rangeClosed(0, 1040)
                .mapToObj(i -> {
                    if (i == 1040) {
                        assertThat(out.size()).isGreaterThan(30 << 20);
                        throw ErrorCode.UNAVAILABLE.error("Lost");
                    }
                    byte[] bytes = new byte[i < 980 ? 1 : 1 << 20];
                    random.nextBytes(bytes);
                    return List.<Object>of(bytes);
                })
                .iterator();
    }

    @Test
    void rowsLeaveAsTheyComeAndAFailureLeavesNothingThatReadsAsWhole() {
        List<ResultColumn> columns = List.of(new ResultColumn("b", DataTypes.BinaryType));
        ByteArrayOutputStream parquet = new ByteArrayOutputStream();
        assertThatThrownBy(() -> ParquetRows.write(columns, longValuesThenAFailure(parquet), parquet))
                .hasMessage("Lost");
        assertThatThrownBy(() -> inDuckDb(parquet.toByteArray(), "SELECT count(*) FROM %s"))
                .hasMessageContaining("No magic bytes");

        ByteArrayOutputStream arrow = new ByteArrayOutputStream();
        assertThatThrownBy(() -> ArrowRows.write(columns, longValuesThenAFailure(arrow), arrow))
                .hasMessage("Lost");
        assertThatThrownBy(() -> inArrow(arrow.toByteArray())).hasMessageContaining("Unexpected end of input");
    }
}

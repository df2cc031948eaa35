"""Python's clients against a running server, whose ports are in CARBIDE_PORT and CARBIDE_HIVE_PORT."""

import datetime
import os
import unittest
from decimal import Decimal

import pandas
import sqlalchemy
import trino
from pyhive import hive, presto

HOST = "127.0.0.1"
PORT = int(os.environ["CARBIDE_PORT"])
HIVE_PORT = int(os.environ["CARBIDE_HIVE_PORT"])
SCHEMA = "python"
AWKWARD = "it's a \\, a ? and 100% Zoë"
CALLS = [
    [1, AWKWARD, Decimal("0.25"), datetime.date(2025, 3, 1)],
    [2, None, None, datetime.date(2025, 3, 2)],
]


def connect(**options):
    return trino.dbapi.connect(HOST, PORT, user="ann", catalog="carbide", schema=SCHEMA, timezone="UTC", **options)


def run(sql, parameters=None, **options):
    with connect(**options) as connection:
        return connection.cursor().execute(sql, parameters).fetchall()


def setUpModule():
    run(f"CREATE SCHEMA {SCHEMA}")
    run(
        "CREATE TABLE calls (id integer, note varchar, charge decimal(10,2), day date) COMMENT 'All calls'"
        " WITH (partitioned_by = ARRAY['day'])"
    )
    run("INSERT INTO calls VALUES (?, ?, ?, ?), (?, ?, ?, ?)", CALLS[0] + CALLS[1])
    run("CREATE VIEW charged AS SELECT id FROM calls WHERE charge > 0")


class Reflection:
    """What SQLAlchemy's inspector must find through any dialect."""

    url: str

    def setUp(self):
        self.engine = sqlalchemy.create_engine(self.url)
        self.addCleanup(self.engine.dispose)

    def test_finds_tables_and_their_columns(self):
        inspector = sqlalchemy.inspect(self.engine)
        self.assertIn(SCHEMA, inspector.get_schema_names())
        self.assertIn("calls", inspector.get_table_names(SCHEMA))
        self.assertTrue(inspector.has_table("calls", SCHEMA))
        self.assertFalse(inspector.has_table("nothing", SCHEMA))
        columns = inspector.get_columns("calls", SCHEMA)
        self.assertEqual([column["name"] for column in columns], ["id", "note", "charge", "day"])
        self.assertIsInstance(columns[0]["type"], sqlalchemy.Integer)

    def test_pandas_reads_a_query(self):
        query = sqlalchemy.text("SELECT id, note FROM calls WHERE id = :id")
        frame = pandas.read_sql(query, self.engine, params={"id": 1})
        self.assertEqual(frame.to_dict("records"), [{"id": 1, "note": AWKWARD}])


class TrinoTest(Reflection, unittest.TestCase):
    url = f"trino://ann@{HOST}:{PORT}/carbide/{SCHEMA}"

    def test_parameters_come_back_as_they_went(self):
        self.assertEqual(run("SELECT * FROM calls ORDER BY id"), CALLS)
        for prepares in (False, True):
            rows = run("VALUES (?), (?)", [1, None], legacy_prepared_statements=prepares)
            self.assertEqual(rows, [[1], [None]])

    def test_reflects_views_and_comments(self):
        inspector = sqlalchemy.inspect(self.engine)
        self.assertEqual(inspector.get_view_names(), ["charged"])
        self.assertEqual(inspector.get_table_comment("calls"), {"text": "All calls"})

    def test_pandas_writes_with_either_method(self):
        frame = pandas.DataFrame(
            {
                "id": [1, 2, 2**40],
                "a name": [AWKWARD, None, ""],
                "score": [0.1, None, float("inf")],
                "active": [True, False, True],
                "seen": pandas.to_datetime(["2025-03-01 08:00:00.123", None, "1969-12-31 23:59:59.999"]),
            }
        )
        for method in (None, "multi"):
            with self.subTest(method=method):
                options = {"index": False, "method": method}
                frame[:2].to_sql("people", self.engine, if_exists="replace", **options)
                frame[2:].to_sql("people", self.engine, if_exists="append", **options)
                read = pandas.read_sql("people", self.engine).sort_values("id", ignore_index=True)
                pandas.testing.assert_frame_equal(read, frame, check_dtype=False)

    def test_pandas_writes_a_zoned_time_as_its_instant(self):
        noon = pandas.Timestamp("2025-03-01 12:00", tz="Europe/Berlin")
        pandas.DataFrame({"seen": [noon]}).to_sql("zoned", self.engine, index=False)
        self.assertEqual(run("SELECT seen FROM zoned"), [[datetime.datetime(2025, 3, 1, 11)]])

    def test_pandas_writes_many_rows_of_one_column(self):
        pandas.DataFrame({"n": range(2500)}).to_sql("numbers", self.engine, index=False, method="multi", chunksize=1000)
        self.assertEqual(run("SELECT count(*), sum(n) FROM numbers"), [[2500, sum(range(2500))]])

    def test_a_failure_has_trinos_name(self):
        with self.assertRaises(trino.exceptions.TrinoUserError) as caught:
            run("SELECT * FROM nothing")
        self.assertEqual(caught.exception.error_name, "TABLE_NOT_FOUND")


class PyHivePrestoTest(Reflection, unittest.TestCase):
    url = f"presto://ann@{HOST}:{PORT}/carbide/{SCHEMA}"

    def test_writes_and_reads(self):
        cursor = presto.connect(HOST, PORT, username="ann", catalog="carbide", schema=SCHEMA).cursor()
        cursor.execute("CREATE TABLE by_presto AS SELECT %s AS note", [AWKWARD])
        self.assertEqual(cursor.fetchall(), [(1,)])
        cursor.execute("SELECT note FROM by_presto")
        self.assertEqual(cursor.fetchall(), [(AWKWARD,)])


class PyHiveHiveTest(Reflection, unittest.TestCase):
    url = f"hive://ann@{HOST}:{HIVE_PORT}/{SCHEMA}"

    def test_writes_and_reads(self):
        with hive.connect(HOST, HIVE_PORT, username="ann", database=SCHEMA) as connection:
            cursor = connection.cursor()
            cursor.execute("CREATE TABLE by_hive AS SELECT note, charge FROM calls WHERE note = %s", [AWKWARD])
            cursor.execute("SELECT * FROM by_hive")
            self.assertEqual(cursor.fetchall(), [(AWKWARD, Decimal("0.25"))])


if __name__ == "__main__":
    unittest.main(verbosity=2)

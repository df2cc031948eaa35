"""Builds this dbt project twice on Carbide and twice on Trino, and compares the tables and their documentation.

Both servers must run on this machine, at the ports of profiles.yml, without the schemas that begin with "shop". Trino needs a
catalog named iceberg. Naming one of the two builds only there, and compares with what the other has from before.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import trino

SERVERS = {
    "carbide": (os.environ.get("CARBIDE_PORT", 8080), "carbide"),
    "trino": (os.environ.get("TRINO_PORT", 18080), "iceberg"),
}
WORK = Path(tempfile.gettempdir(), "carbide-dbt")
# The tables in which these columns hold the time of the build, or a hash of it.
BY_THE_CLOCK = ("stamped", "customers_by_check", "customers_with_deletions")
CLOCK_COLUMNS = ("loaded_at", "dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to")


def dbt(server, *arguments):
    folder = WORK / server
    command = ["dbt", *arguments, "--target", server, "--target-path", folder, "--log-path", folder]
    subprocess.run(command, cwd=Path(__file__).parent, check=True)


def build(server):
    for batch in (1, 2):
        dbt(server, "build", "--vars", f"batch: {batch}")
    dbt(server, "docs", "generate", "--vars", "batch: 2")


def contents(server):
    """For each relation of dbt's catalog: its comment, its columns with theirs, and its rows."""
    port, catalog = SERVERS[server]
    cursor = trino.dbapi.connect("127.0.0.1", int(port), user="dbt", catalog=catalog, timezone="UTC").cursor()
    found = {}
    for node in json.loads((WORK / server / "catalog.json").read_text())["nodes"].values():
        table = node["metadata"]
        columns = [(column["name"], column["comment"] or None) for column in node["columns"].values()]
        values = [
            f'"{name}" IS NULL' if table["name"] in BY_THE_CLOCK and name in CLOCK_COLUMNS else f'"{name}"'
            for name, _ in columns
        ]
        rows = cursor.execute(f"SELECT {', '.join(values)} FROM {table['schema']}.{table['name']}").fetchall()
        found[table["name"]] = (table["comment"] or None, columns, Counter(map(tuple, rows)))
    return found


def main():
    for server in sys.argv[1:] or SERVERS:
        build(server)
    ours, theirs = contents("carbide"), contents("trino")
    names = sorted(ours.keys() | theirs.keys())
    different = [name for name in names if ours.get(name) != theirs.get(name)]
    for name in different:
        print(f"{name}\n  Carbide: {ours.get(name)}\n  Trino:   {theirs.get(name)}")
    print(f"{len(names) - len(different)} of {len(names)} relations are the same")
    return 1 if different else 0


if __name__ == "__main__":
    sys.exit(main())

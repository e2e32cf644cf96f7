"""Turns a case's query into an INSERT into a folder of debezium-json, and reads such folders."""

import json
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from conform import execute
from suite import RECORD, Case, Section, apply_changelog

OUTPUT = "cluster_output"
WRITING = (
    f"CREATE TABLE {OUTPUT} WITH ('connector' = 'filesystem', 'path' = '${{DIR}}/{OUTPUT}', "
    "'format' = 'debezium-json') AS\n"
)
READING = (
    "RESET 'execution.runtime-mode';\nRESET 'table.exec.source.cdc-events-duplicate';\n"
    f"SELECT * FROM {OUTPUT};\n"
)
TOKEN = re.compile(r"--[^\n]*|/\*.*?\*/|'[^']*'|`[^`]*`|\"[^\"]*\"|\$\$.*?\$\$|\w+|\S", re.DOTALL)
QUERY_OPENINGS = {"SELECT", "WITH", "VALUES", "TABLE", "FROM", "("}
FIELD = re.compile(r'(?:^|,)(?:"(?:[^"]|"")*"|[^,]*)')

Table = Counter[str]


def queries_of(script: str) -> Iterator[tuple[int, int]]:
    """Where each statement that is a query starts and ends."""
    tokens = [token for token in TOKEN.finditer(script) if not token[0].startswith(("--", "/*"))]
    statement: list[re.Match[str]] = []
    for token in [*tokens, None]:
        if token and token[0] != ";":
            statement.append(token)
            continue
        if statement and statement[0][0].upper() in QUERY_OPENINGS:
            yield statement[0].start(), statement[-1].end()
        statement = []


def rewritings_of(case: Case) -> list[Case]:
    """The case with a sink of the query's own types, and with one of its values as they print."""
    queries = list(queries_of(case.script))
    if not queries:
        return []
    start, end = queries[-1]
    query = case.script[start:end]
    header = RECORD.findall(case.expect.body)[0]
    names = [f"c{i}" for i in range(len(FIELD.findall(header.removeprefix("op,"))))]
    texts = ", ".join(f"CAST({name} AS STRING) AS {name}" for name in names)
    printed = f"SELECT {texts} FROM ({query}\n) AS printed ({', '.join(names)})"
    return [
        replace(case, script=f"{case.script[:start]}{WRITING}{form}\n;\n")
        for form in (query, printed)
    ]


def lay_out(case: Case, folder: Path) -> None:
    """Write the case, without anything that an earlier run has left."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    case.write(folder)


def written_table(case: Case, folder: Path) -> Table:
    """How often the committed files insert each row, less how often they delete it."""

    def number(text: str) -> str:
        return f"{float(text):.11g}" if "approx" in case.options else text

    table: Table = Counter()
    for path in (folder / OUTPUT).glob("[!._]*"):
        for line in path.read_bytes().splitlines():
            change = json.loads(line.decode(errors="backslashreplace"), parse_float=number)
            row = json.dumps(change["after"] or change["before"], sort_keys=True)
            table[row] += 1 if change["op"] == "c" else -1
    return table


def run_standalone(case: Case, stc: Path, folder: Path) -> Table | None:
    """Run a rewritten case without Flink. Return None if it fails."""
    lay_out(case, folder)
    done = execute([str(stc), "run", "script.sql", "--threads", "1"], str(folder))
    return written_table(case, folder) if done.returncode == 0 else None


def as_final_table(printed: str) -> str:
    header, *rows = RECORD.findall(printed)
    changes = rows if header.startswith("op,") else [f"+I,{row}" for row in rows]
    return "".join(f"{line}\n" for line in ["op", *apply_changelog(changes)])


def run_and_read_back(case: Case, stc: Path, folder: Path) -> tuple[Table, bool] | None:
    """As run_standalone, and tell also whether the folder, read as a table, is the recorded one."""
    lay_out(replace(case, script=case.script + READING), folder)
    command = [str(stc), "run", "script.sql", "--threads", "1", "--format", "csv"]
    done = execute(command, str(folder))
    if done.returncode != 0:
        table = run_standalone(case, stc, folder)
        return None if table is None else (table, False)
    try:
        recorded = Section(["expect"], as_final_table(case.expect.body.rstrip("\n") + "\n"))
        final = replace(case, comparison="unordered", expect=recorded)
        is_recorded = not final.difference(as_final_table(done.stdout.decode(errors="replace")))
    except ValueError:  # A changelog that retracts an absent row has no final table.
        is_recorded = False
    return written_table(case, folder), is_recorded

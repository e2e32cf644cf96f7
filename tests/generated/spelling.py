"""Spells a script as SQL and input files."""

from dataclasses import replace
from enum import Enum

from literals import csv_text, json_text, literal_sql, literal_sqlite
from model import (
    Call,
    Change,
    Column,
    Item,
    Literal,
    Name,
    Node,
    Row,
    Script,
    Select,
    SetOperation,
    Source,
    Table,
)

CSV_NULL = "NULL"
NULL_PARTITION = "__DEFAULT_PARTITION__"


class Dialect(Enum):
    FLINK = "flink"
    SQLITE = "sqlite"


class Untranslatable(Exception):
    """SQLite has nothing that means the same."""


def spell(node: Node, dialect: Dialect = Dialect.FLINK) -> str:
    match node:
        case Column():
            return f"{node.qualifier}.{node.name}" if node.qualifier else node.name
        case Name():
            return node.name
        case Literal():
            if dialect is Dialect.FLINK:
                return literal_sql(node.type, node.value)
            return translated(literal_sqlite(node.type, node.value), node)
        case Call() | Source():
            form = node.form if dialect is Dialect.FLINK else translated(node.sqlite, node)
            return form.format(*[spell(operand, dialect) for operand in node.operands])
        case Item():
            return f"{spell(node.value, dialect)} AS {node.name}"
        case Select():
            return spell_select(node, dialect)
        case SetOperation():
            return spell_set_operation(node, dialect)


def translated(text: str | None, node: Node) -> str:
    if text is None:
        raise Untranslatable(node)
    return text


def with_offset(ending: str) -> str:
    """Keeps SQLite from merging a query into the one around it.

    It would sort before an inner LIMIT, and can lose an EXISTS on the padded side of a join.
    """
    return (
        ending
        if "OFFSET" in ending
        else f"{ending}{' LIMIT -1' * ('LIMIT' not in ending)} OFFSET 0"
    )


def spell_select(select: Select, dialect: Dialect) -> str:
    words = ["SELECT DISTINCT" if select.is_distinct else "SELECT"]
    words.append(", ".join([spell(item, dialect) for item in select.items]))
    words.append(f"\nFROM {spell(select.source, dialect)}")
    if select.where:
        words.append(f"\nWHERE {spell(select.where, dialect)}")
    if select.group_by:
        words.append(f"\nGROUP BY {', '.join([spell(key, dialect) for key in select.group_by])}")
    if select.having:
        words.append(f"\nHAVING {spell(select.having, dialect)}")
    if ending := select.ending if dialect is Dialect.FLINK else with_offset(select.ending):
        words.append(f"\n{ending}")
    return " ".join(words).replace(" \n", "\n")


def spell_set_operation(operation: SetOperation, dialect: Dialect) -> str:
    left, right = spell(operation.left, dialect), spell(operation.right, dialect)
    if dialect is Dialect.FLINK:
        return f"({left})\n{operation.operator}\n({right})"
    if operation.operator in ("INTERSECT ALL", "EXCEPT ALL"):
        raise Untranslatable(operation)
    return f"SELECT * FROM ({left})\n{operation.operator}\nSELECT * FROM ({right})"


def file_name(table: Table) -> str:
    return f"{table.name}.{'csv' if table.format == 'csv' else 'json'}"


def table_sql(table: Table, folder: str) -> str:
    parts = [f"{f.name} {f.type}{'' if f.is_nullable else ' NOT NULL'}" for f in table.fields]
    if table.key:
        parts.append(f"PRIMARY KEY ({table.key}) NOT ENFORCED")
    if table.rowtime:
        delay = f" - INTERVAL '{table.delay_seconds}' SECOND" if table.delay_seconds else ""
        parts.append(f"WATERMARK FOR {table.rowtime} AS {table.rowtime}{delay}")
    path = table.name if table.partition else file_name(table)
    partitions = f" PARTITIONED BY ({table.partition})" if table.partition else ""
    options = f"'path' = '{folder}/{path}', 'format' = '{table.format}'"
    if table.format == "csv":
        options += f", 'csv.null-literal' = '{CSV_NULL}'"
    return (
        f"CREATE TABLE {table.name} ({', '.join(parts)}){partitions}\n"
        f"WITH ('connector' = 'filesystem', {options});\n"
    )


def settings_sql(script: Script) -> str:
    mode = {"execution.runtime-mode": "batch"} if script.is_batch else {}
    return "".join(f"SET '{key}' = '{value}';\n" for key, value in (mode | script.settings).items())


def definitions_sql(script: Script, folder: str) -> str:
    """All the statements before its query."""
    tables = "".join(table_sql(table, folder) for table in script.tables)
    views = "".join(f"CREATE VIEW {view.name} AS {spell(view.query)};\n" for view in script.views)
    return f"{settings_sql(script)}{tables}{views}"


def script_sql(script: Script, folder: str = "${DIR}") -> str:
    """The whole script, which reads the files of `script_files` from the folder."""
    return f"{definitions_sql(script, folder)}{spell(script.query)};\n"


def json_row(table: Table, row: Row | None) -> str:
    if row is None:
        return "null"
    members = (
        f'"{field.name}":{"null" if value is None else json_text(field.type, value)}'
        for field, value in zip(table.fields, row, strict=True)
    )
    return f"{{{','.join(members)}}}"


def csv_field(text: str) -> str:
    is_plain = text.replace("-", "").replace(".", "").isalnum()
    return text if is_plain else '"' + text.replace('"', '""') + '"'


def record(table: Table, change: Change) -> str:
    if table.is_changelog:
        op = "c" if change.before is None else "d" if change.after is None else "u"
        before, after = json_row(table, change.before), json_row(table, change.after)
        return f'{{"op":"{op}","before":{before},"after":{after}}}'
    if table.format == "json":
        return json_row(table, change.after)
    return ",".join(
        CSV_NULL if value is None else csv_field(csv_text(field.type, value))
        for field, value in zip(table.fields, change.after or (), strict=True)
    )


def file_content(table: Table) -> bytes:
    lines = (f"{record(table, change)}\n" * (1 + change.is_repeated) for change in table.changes)
    return "".join(lines).encode()


def table_files(table: Table) -> dict[str, bytes]:
    if not table.partition:
        return {file_name(table): file_content(table)}
    position = [field.name for field in table.fields].index(table.partition)
    folders: dict[str, list[Change]] = {} if table.changes else {"0": []}
    for change, rest in zip(table.changes, table.without_field(position).changes, strict=True):
        value = (change.after or ())[position]
        folders.setdefault(NULL_PARTITION if value is None else str(value), []).append(rest)
    stored = replace(table, changes=()).without_field(position)
    return {
        f"{table.name}/{table.partition}={value}/{file_name(table)}": file_content(
            replace(stored, changes=tuple(changes))
        )
        for value, changes in folders.items()
    }


def script_files(script: Script) -> dict[str, bytes]:
    return {name: text for table in script.tables for name, text in table_files(table).items()}

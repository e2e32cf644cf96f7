"""A generated script as an immutable, typed tree.

A node that has a `form` is spelt by filling `{0}`, `{1}`, ... with its operands. Its `sqlite` is
the form that means the same in SQLite, or None where there is none. Its `tags` name the features
that it uses, from which `promises.py` tells what must agree, and by which a caller avoids them.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from sql_types import Type, Value

Tags = frozenset[str]
NO_TAGS: Tags = frozenset()


@dataclass(frozen=True)
class Column:
    type: Type
    qualifier: str  # The alias of its table. Every alias of a script is different.
    name: str


@dataclass(frozen=True)
class Literal:
    type: Type
    value: Value


@dataclass(frozen=True)
class Call:
    """An operator, a function, an aggregate or a subquery. Its form binds as tightly as a name."""

    type: Type
    form: str
    operands: tuple["Expr | Query", ...] = ()
    sqlite: str | None = None
    tags: Tags = NO_TAGS
    is_rigid: bool = False  # Shrinking leaves its operands alone, as they break ties or the like.


Expr = Column | Literal | Call


@dataclass(frozen=True)
class Name:
    """Stands for a table or a view of the script."""

    name: str


@dataclass(frozen=True)
class Source:
    """What follows FROM: a table, a subquery, a join, a window function and so on."""

    form: str
    operands: tuple["Name | Source | Query | Expr", ...]
    sqlite: str | None = None
    tags: Tags = NO_TAGS
    is_rigid: bool = False
    in_batch: str | None = None  # A form with the same final rows that takes other operators.


@dataclass(frozen=True)
class Item:
    name: str
    value: Expr


@dataclass(frozen=True)
class Select:
    items: tuple[Item, ...]
    source: Source
    where: Expr | None = None
    group_by: tuple[Expr, ...] | None = None  # Empty for an aggregate of all the rows.
    having: Expr | None = None
    is_distinct: bool = False
    ending: str = ""  # ORDER BY and LIMIT, over the names of the items.
    tags: Tags = NO_TAGS


@dataclass(frozen=True)
class SetOperation:
    operator: str
    left: "Query"
    right: "Query"
    tags: Tags = NO_TAGS


Query = Select | SetOperation
Node = Expr | Name | Source | Item | Query
Row = tuple[Value, ...]


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    is_nullable: bool = True


@dataclass(frozen=True)
class Change:
    """An insert has only `after`, a delete only `before`, and an update both."""

    before: Row | None
    after: Row | None
    is_repeated: bool = False  # It stands twice in the file.


@dataclass(frozen=True)
class Table:
    name: str
    fields: tuple[Field, ...]
    changes: tuple[Change, ...]
    format: str = "json"  # Or csv; or debezium-json, which alone has updates and deletes.
    key: str | None = None  # The field that is its primary key.
    rowtime: str | None = None
    delay_seconds: int = 0  # How far the watermark is behind the rowtime.
    partition: str | None = None  # An integer field that names the folder of each row.

    @property
    def is_changelog(self) -> bool:
        return self.format == "debezium-json"

    def final_rows(self) -> list[Row]:
        """The rows that its changes leave."""
        rows: list[Row] = []
        for change in self.changes:
            if change.before is not None:
                del rows[next(i for i, row in enumerate(rows) if repr(row) == repr(change.before))]
            if change.after is not None:
                rows.append(change.after)
        return rows

    def without_field(self, position: int) -> "Table":
        def cut(row: Row | None) -> Row | None:
            return row and row[:position] + row[position + 1 :]

        changes = (replace(c, before=cut(c.before), after=cut(c.after)) for c in self.changes)
        fields = self.fields[:position] + self.fields[position + 1 :]
        return replace(self, fields=fields, changes=tuple(changes))

    def times(self, name: str) -> list[datetime]:
        """The values of that field, in the order in which rows bring them."""
        position = [field.name for field in self.fields].index(name)
        rows = (row for c in self.changes for row in (c.before, c.after) * (1 + c.is_repeated))
        return [time for row in rows if row and isinstance(time := row[position], datetime)]

    def least_delay_seconds(self, name: str) -> int:
        """The delay from which on a watermark on that field stays below every row."""
        latest, delay = datetime.min, 0
        for time in self.times(name):
            delay = max(delay, (latest - time) // timedelta(seconds=1) + 1)
            latest = max(latest, time)
        return delay

    @property
    def has_late_rows(self) -> bool:
        return bool(self.rowtime and self.delay_seconds < self.least_delay_seconds(self.rowtime))


@dataclass(frozen=True)
class View:
    name: str
    query: Query


@dataclass(frozen=True)
class Script:
    seed: int
    tables: tuple[Table, ...]
    query: Query
    views: tuple[View, ...] = ()
    is_batch: bool = False
    settings: dict[str, str] = field(default_factory=dict)
    key: tuple[str, ...] = ()  # Columns of the result that are likely to tell its rows apart.

    @property
    def has_late_rows(self) -> bool:
        return not self.is_batch and any(table.has_late_rows for table in self.tables)


def items_of(query: Query) -> tuple[Item, ...]:
    """The columns of its result."""
    return query.items if isinstance(query, Select) else items_of(query.left)


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Column() | Literal() | Name():
            return ()
        case Call() | Source():
            return node.operands
        case Item():
            return (node.value,)
        case Select():
            clauses = (node.where, *(node.group_by or ()), node.having)
            return (node.source, *node.items, *(part for part in clauses if part is not None))
        case SetOperation():
            return (node.left, node.right)


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, parents first."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(children(node))


def nodes_of(script: Script) -> Iterator[Node]:
    """The nodes of its query and of its views."""
    for query in (script.query, *(view.query for view in script.views)):
        yield from walk(query)


def tags_below(node: Node) -> Tags:
    tagged = (Call, Source, Select, SetOperation)
    return NO_TAGS.union(*(below.tags for below in walk(node) if isinstance(below, tagged)))


def tags_of(script: Script) -> Tags:
    return tags_below(script.query).union(*(tags_below(view.query) for view in script.views))


def without_unused(script: Script) -> Script:
    """Drops the views and the tables that its query does not reach."""
    used = {node.name for node in walk(script.query) if isinstance(node, Name)}
    for view in reversed(script.views):
        if view.name in used:
            used.update(node.name for node in walk(view.query) if isinstance(node, Name))
    return replace(
        script,
        tables=tuple(table for table in script.tables if table.name in used),
        views=tuple(view for view in script.views if view.name in used),
    )


def with_children(node: Node, new: Sequence[Node]) -> Node:
    """The node with these in place of its `children`."""
    parts: list[Any] = list(new)
    match node:
        case Column() | Literal() | Name():
            return node
        case Call() | Source():
            return replace(node, operands=tuple(parts))
        case Item():
            return replace(node, value=parts[0])
        case Select():
            rest = iter(parts)
            return replace(
                node,
                source=next(rest),
                items=tuple(next(rest) for _ in node.items),
                where=node.where and next(rest),
                group_by=node.group_by and tuple(next(rest) for _ in node.group_by),
                having=node.having and next(rest),
            )
        case SetOperation():
            return replace(node, left=parts[0], right=parts[1])


def rewritten(script: Script, rewrite: Callable[[Node], Node]) -> Script:
    """Applies the function to every node of the query and the views, children first."""

    def visit(node: Node) -> Any:
        return rewrite(with_children(node, [visit(child) for child in children(node)]))

    views = tuple(replace(view, query=visit(view.query)) for view in script.views)
    return replace(script, query=visit(script.query), views=views)

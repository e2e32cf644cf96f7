"""Regular, interval, window and temporal joins."""

from dataclasses import replace

from model import Call, Column, Expr, Name, Select, Source, Tags
from operators.ranks import numbering, tie_tags
from operators.rows import kept_columns
from operators.windows import random_shape, window_aggregate, windowed
from relations import (
    Context,
    Relation,
    aliased,
    all_of,
    condition,
    interval,
    is_plain,
    items,
    merged,
    named,
    portable,
    projected,
    reordered,
    tags,
    time_tags,
    unjoined,
)
from sql_types import BOOLEAN, TIMESTAMP
from sqlite_forms import with_moved_times

MOST_PAIRS = 2500
KINDS = {"JOIN": 4, "LEFT JOIN": 3, "RIGHT JOIN": 1.5, "FULL JOIN": 2}
EQUALITIES = {
    "({0} = {1})": 8,
    "({1} = {0})": 2,
    "({0} IS NOT DISTINCT FROM {1})": 1.5,
    "({0} = {1} OR ({0} IS NULL AND {1} IS NULL))": 0.5,
}
SMALL_EQUALITIES = {
    "({0} + 1 = {1})": 0.5,
    "({0} = COALESCE({1}, 1))": 0.5,
    "({0} / 2 = {1} / 2)": 0.5,
    "({0} = {1} AND {0} > 0 OR {0} = {1} AND {1} < 3)": 0.3,
}


def key_pair(context: Context, left: Relation, right: Relation) -> tuple[Column, Column] | None:
    """A column of each side, of which some values are likely to be equal."""
    dice = context.dice
    pairs = [
        (a, b) for a in filter(is_plain, left.columns) for b in filter(is_plain, right.columns)
    ]
    small = [(a, b) for a, b in pairs if a in context.small and b in context.small]
    if right.unique and dice.chance(0.4):
        small = [(a, b) for a, b in small if b in right.unique] or small
    alike = [(a, b) for a, b in pairs if a.type == b.type]
    candidates = small if small and dice.chance(0.8) else alike or small
    return dice.choice(candidates) if candidates else None


def equality(context: Context, left: Relation, right: Relation) -> Expr | None:
    pair = key_pair(context, left, right)
    if not pair:
        return None
    forms = EQUALITIES | (SMALL_EQUALITIES if context.small.issuperset(pair) else {})
    return portable(BOOLEAN, context.dice.biased(forms), *pair)


def further_condition(context: Context, left: Relation, right: Relation) -> Expr:
    dice = context.dice
    pair = key_pair(context, left, right)
    if pair and dice.chance(0.5):
        return portable(BOOLEAN, f"({{0}} {dice.choice(['<>', '<=', '>=', '<'])} {{1}})", *pair)
    columns = dice.choice([left.columns, right.columns, left.columns + right.columns])
    return condition(context, list(filter(is_plain, columns)))


def join_condition(context: Context, left: Relation, right: Relation) -> Expr:
    dice = context.dice
    keys = [equality(context, left, right) for _ in range(dice.choice([0, *[1] * 10, 2]))]
    further = further_condition(context, left, right)
    return all_of([*keys, further if dice.chance(0.3) else None]) or further


def joined(kind: str, left: Relation, right: Relation, on: Expr | None, named: Tags) -> Relation:
    form = f"{{0}}\n{kind} {{1}}" + " ON {2}" * bool(on)
    operands = (left.source, right.source, *([on] if on else []))
    return replace(
        merged(left, right),
        source=Source(form, operands, form, named | {"join", kind}),
        columns=left.columns + right.columns,
        size=max(left.size, right.size, left.size * right.size / (4 if on else 1)),
        query=None,
        name=None,
        is_join=True,
    )


def join(context: Context, left: Relation, right: Relation) -> Relation | None:
    dice = context.dice
    if left.size * right.size > MOST_PAIRS:
        return None
    right = unjoined(context, right)
    if left.size * right.size < 200 and dice.chance(0.1):
        crossed = reordered(joined("CROSS JOIN", left, right, None, tags()), may_update=False)
        if dice.chance(0.5):
            return crossed
        where = join_condition(context, left, right)
        return projected(context, crossed, kept_columns(context, crossed), where)
    kind = dice.biased(KINDS)
    result = joined(kind, left, right, join_condition(context, left, right), tags())
    unique = dice.choice([left.unique, left.unique + right.unique])
    return replace(reordered(result, may_update=kind != "JOIN"), unique=unique)


def join_three(context: Context, first: Relation, second: Relation) -> Relation | None:
    """Tables that only WHERE ties together, in an order that has no key for the first join."""
    if first.size * second.size > MOST_PAIRS / 6:
        return None
    first = named(context, first)
    third = aliased(context, first, first.name or "")
    second = unjoined(context, second)
    pair = joined("CROSS JOIN", first, second, None, tags())
    three = reordered(joined("CROSS JOIN", pair, third, None, tags()), may_update=False)
    where = all_of([join_condition(context, side, third) for side in (first, second)])
    three = replace(three, size=three.size / 16, unique=())
    return projected(context, three, kept_columns(context, three), where)


def join_to_windows(context: Context, left: Relation, right: Relation) -> Relation | None:
    """A regular join whose rows the watermark frees, as it bounds a rowtime by a window."""
    dice = context.dice
    left = unjoined(context, left)
    windows = window_aggregate(context, right) if left.is_timed and right.is_timed else None
    if not windows or not windows.window or context.time_type != TIMESTAMP:
        return None
    assert left.rowtime
    start = dice.choice(["{1}", f"{{1}} - {interval(1)}", f"{{2}} - {interval(3)}"])
    form = f"({{0}} {dice.choice(['>', '>='])} {start} AND {{0}} < {{2}})"
    within = Call(
        BOOLEAN, form, (left.rowtime, *windows.window), with_moved_times(form), is_rigid=True
    )
    # With two time attributes it would be an interval join.
    windows = replace(windows, columns=tuple(c for c in windows.columns if c != windows.rowtime))
    on = all_of([within, equality(context, left, windows) if dice.chance(0.5) else None])
    kind = dice.biased(KINDS)
    first, second = (left, windows) if dice.chance(0.6) else (windows, left)
    both = joined(kind, first, second, on, tags("join-to-windows"))
    return replace(reordered(both, may_update=kind != "JOIN"), unique=())


def with_one_time(
    context: Context, both: Relation, kind: str, left: Relation, right: Relation
) -> Relation:
    """Keeps the time and the window of a side that is never padded, and drops the other's."""
    sides = {"JOIN": [left, right], "LEFT JOIN": [left], "RIGHT JOIN": [right]}.get(kind)
    side = context.dice.choice(sides) if sides else replace(left, rowtime=None, window=())
    dropped = {left.rowtime, right.rowtime, *left.window, *right.window}
    dropped -= {side.rowtime, *side.window}
    columns = tuple(column for column in both.columns if column not in dropped)
    both = replace(both, columns=columns, rowtime=side.rowtime, window=side.window, unique=())
    return projected(context, both, kept_columns(context, both))


def interval_join(context: Context, left: Relation, right: Relation) -> Relation | None:
    dice = context.dice
    if not (left.is_timed and right.is_timed) or left.size * right.size > 8 * MOST_PAIRS:
        return None
    left, right = unjoined(context, left), unjoined(context, right)
    assert left.rowtime and right.rowtime
    earliest = dice.randint(-4, 1)
    bounds = [
        f"{{1}} {'-' if shift < 0 else '+'} {interval(abs(shift))}" if shift else "{1}"
        for shift in (earliest, earliest + dice.randint(0, 5))
    ]
    above, below = dice.choice([">", ">=", ">="]), dice.choice(["<", "<=", "<="])
    form = f"({{0}} {above} {bounds[0]} AND {{0}} {below} {bounds[1]})"
    near = Call(BOOLEAN, form, (left.rowtime, right.rowtime), with_moved_times(form), is_rigid=True)
    on = all_of([join_condition(context, left, right) if dice.chance(0.9) else None, near])
    kind = dice.biased(KINDS)
    both = joined(kind, left, right, on, time_tags(left, right) | {"interval-join"})
    result = with_one_time(context, both, kind, left, right)
    return replace(result, window=(), size=max(left.size, both.size / 4))


def window_join(context: Context, left: Relation, right: Relation) -> Relation | None:
    dice = context.dice
    shape = random_shape(dice, ("TUMBLE", "TUMBLE", "HOP", "CUMULATE"))
    pairs = left.size * right.size * shape.windows_of_a_row**2
    if not (left.is_timed and right.is_timed) or pairs > 8 * MOST_PAIRS:
        return None
    sides = [windowed(context, side, shape, []) for side in (left, right)]
    left, right = (projected(context, side, kept_columns(context, side)) for side in sides)
    form = "({0} = {2} AND {1} = {3})"
    same_window = Call(BOOLEAN, form, (*left.window, *right.window), is_rigid=True)
    on = all_of([same_window, join_condition(context, left, right) if dice.chance(0.8) else None])
    if dice.chance(0.25):
        query = Select(items(context, right.columns[:1]), right.source, on)
        form = dice.choice(["EXISTS ({0})", "(NOT EXISTS ({0}))"])
        named = time_tags(left, right) | {"subquery", "window-join"}
        test = Call(BOOLEAN, form, (query,), tags=named, is_rigid=True)
        return projected(context, merged(left, right), kept_columns(context, left), test)
    kind = dice.biased(KINDS)
    both = joined(kind, left, right, on, time_tags(left, right) | {"window-join"})
    result = with_one_time(context, both, kind, left, right)
    return replace(result, size=max(left.size, both.size / 4))


def last_rows(context: Context, history: Relation, key: Column) -> Relation | None:
    """A view of the last row of each key, with the columns of its input."""
    ties = tie_tags(context, history)
    if not history.rowtime or history.may_update or history.window or ties is None:
        return None
    place = numbering("ROW_NUMBER", [key], "{0} DESC", [history.rowtime], ties | {"deduplicate"})
    numbered = projected(context, history, [*history.columns, place])
    is_last = Call(BOOLEAN, "({0} = 1)", numbered.columns[-1:], is_rigid=True)
    view = named(context, projected(context, numbered, numbered.columns[:-1], is_last))
    return replace(view, unique=(view.columns[history.columns.index(key)],))


def versions_of(context: Context, history: Relation) -> Relation | None:
    if any(table.key and table.name == history.name for table in context.tables):
        return history if history.rowtime else None
    keys = [column for column in history.columns if column in context.small]
    return last_rows(context, history, context.dice.choice(keys)) if keys else None


def has_rising_times(context: Context, rows: Relation) -> bool:
    """If so, each row is a version: a view of last rows skips one that comes after a later one."""
    tables = [table for table in context.tables if table.name in rows.tables]
    is_in_order = all(table.least_delay_seconds("ts") == 0 for table in tables)
    return is_in_order and rows.in_file_order and rows.has_distinct_times


def version_in_force(history: Relation, versions: Relation) -> str:
    """What a temporal join means, as a subquery. See there for its operands."""
    assert history.rowtime
    pairs = list(zip(history.columns, versions.columns, strict=True))
    key, time = next(old.name for old, new in pairs if new in versions.unique), history.rowtime.name
    return (
        f"LATERAL (SELECT {', '.join(f'h.{old.name} AS {new.name}' for old, new in pairs)} "
        f"FROM {{4}} AS h WHERE h.{key} = {{5}} AND h.{time} <= {{2}} ORDER BY h.{time} DESC LIMIT 1)"
    )


def temporal_join(context: Context, left: Relation, right: Relation) -> Relation | None:
    dice = context.dice
    if left.may_update and any(t.has_late_rows for t in context.tables if t.name in left.tables):
        return None  # As in Flink, a late retraction may meet another version than its row did.
    history = named(context, right)
    versions = versions_of(context, history) if left.rowtime else None
    keys = [column for column in left.columns if column in context.small]
    if not versions or not versions.name or not history.name or not left.rowtime or not keys:
        return None
    key = dice.choice(keys)
    same_key = Call(BOOLEAN, "({0} = {1})", (key, *versions.unique), is_rigid=True)
    on = all_of(
        [same_key, further_condition(context, left, versions) if dice.chance(0.2) else None]
    )
    assert on
    kind = dice.choice(["JOIN", "LEFT JOIN"])
    alias = versions.columns[0].qualifier
    source = Source(
        f"{{0}}\n{kind} {{1}} FOR SYSTEM_TIME AS OF {{2}} AS {alias} ON {{3}}",
        (left.source, Name(versions.name), left.rowtime, on, Name(history.name), key),
        tags=time_tags(left, versions) | {"join", "temporal-join"},
        is_rigid=True,
    )
    if has_rising_times(context, history):
        subquery = version_in_force(history, versions)
        source = replace(source, in_batch=f"{{0}}\n{kind} {subquery} AS {alias} ON {{3}}")
    else:
        source = replace(source, tags=source.tags | {"stream-only"})
    columns = left.columns + tuple(c for c in versions.columns if c != versions.rowtime)
    both = replace(
        merged(left, versions),
        source=source,
        columns=columns,
        may_update=left.may_update,
        window=(),
    )
    return projected(context, both, kept_columns(context, both))

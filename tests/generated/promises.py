"""What stc promises of a script's result, going by its tags and its data.

| Tag | The node |
| --- | --- |
| `arrival` | depends on the order of its rows, which is that of a file unless it is also: |
| `plan-order` | given by operators below, whose changes another plan may make differently |
| `merged-order` | given by an operator with two inputs |
| `event-time` | may drop late rows |
| `merged-time` | waits for the watermarks of two inputs |
| `stream-only` | has no counterpart in batch mode |
| `total` | has a row for no input in batch mode, but not on a stream |
"""

from dataclasses import dataclass
from datetime import timedelta

from batch_twin import knows_late_rows
from model import Script, Source, nodes_of, tags_of

MERGING = frozenset(["join", "set-operation", "subquery"])
LATE_BY_PLAN = ["merged-time", "over"]  # As in Flink, an OVER that nobody reads drops no rows.
SORTED_BY_PLAN = {"over", "temporal-join", "deduplicate"}  # Nor does it put versions in order.


@dataclass(frozen=True)
class Promises:
    same_changelog: bool  # From one plan, however it is run.
    same_table: bool  # From one plan, however it is run.
    same_in_any_plan: bool
    same_in_batch: bool


def has_mini_batches(script: Script) -> bool:
    return "table.exec.mini-batch.enabled" in script.settings


def source_count(script: Script) -> int:
    values = [
        node for node in nodes_of(script) if isinstance(node, Source) and "values" in node.tags
    ]
    return len(script.tables) + len(values)


def may_part_sessions(script: Script) -> bool:
    """Whether a watermark can stand a millisecond before a row that is yet to come.

    It then closes a session that ends at the row's time, which the row would else have joined.
    """
    tags = tags_of(script)
    if script.is_batch or "SESSION" not in tags:
        return False
    timed = [(table, table.times(table.rowtime)) for table in script.tables if table.rowtime]
    just_ahead = {
        time - timedelta(seconds=table.delay_seconds, milliseconds=-1)
        for table, times in timed
        for time in times
    }
    return "interval-join" in tags or any(not just_ahead.isdisjoint(times) for _, times in timed)


def promises_of(script: Script) -> Promises:
    tags = tags_of(script)
    drops_rows = "event-time" in tags and script.has_late_rows
    parts_sessions = may_part_sessions(script)
    follows_steps = parts_sessions and "merged-time" in tags  # Those of the watermark.
    follows_plan = (
        "plan-order" in tags
        or follows_steps
        or (drops_rows and not tags.isdisjoint(LATE_BY_PLAN))
        or tags >= SORTED_BY_PLAN
    )
    follows_clock = has_mini_batches(script)
    same_in_any_plan = not follows_plan
    return Promises(
        same_changelog=source_count(script) == 1 and not follows_clock,
        same_table=not (follows_plan and follows_clock)
        and not (follows_steps and source_count(script) > 1),
        same_in_any_plan=same_in_any_plan,
        same_in_batch=same_in_any_plan
        and not (script.is_batch or "stream-only" in tags or parts_sessions)
        and (not drops_rows or knows_late_rows(script)),
    )


def comparison_of(script: Script) -> str | None:
    """The comparison of the suites by which Flink's result should be stc's, if there is one."""
    tags = tags_of(script)
    promises = promises_of(script)
    if not promises.same_in_any_plan and (tags & MERGING or has_mini_batches(script)):
        return None
    if "plan-order" in tags and (script.is_batch or "event-time" in tags):
        return None  # The order of groups that come out together is not defined.
    if script.is_batch:
        return "unordered"
    is_in_step = not (tags & MERGING or "event-time" in tags or has_mini_batches(script))
    return "ordered" if is_in_step else "final"

"""Two uses of an operator that differ in one detail, which the optimizer must not take for one."""

from dataclasses import replace

from model import Call, Node, Select, SetOperation, Source, children, with_children
from operators import aggregates, joins, over, patterns, ranks, rows, subqueries, windows
from relations import Context, Relation, aliased, derived, merged, named, query_of, reordered, tags
from spelling import spell

UNARY = [
    aggregates.aggregate, aggregates.grouping_sets, ranks.top_n, ranks.top_n, ranks.limit, ranks.limit,
    ranks.window_top_n,
    over.over_event_time, over.over_column, windows.window_aggregate, windows.group_window,
    patterns.match_recognize, rows.unnest,
]  # fmt: skip
BINARY = [joins.join, joins.interval_join, subqueries.filter_by_subquery]
DETAILS = [
    *((f" DESC{after}", f" DESC NULLS FIRST{after}") for after in (")", ",", " LIMIT")),
    (" NULLS FIRST", ""), (" NULLS LAST", ""), (" DESC)", ")"), ("MIN(", "MAX("), ("MAX(", "MIN("),
    ("(DISTINCT ", "("), ("FIRST_VALUE", "LAST_VALUE"), ("FILTER (WHERE ", "FILTER (WHERE NOT "),
    ("LEFT JOIN", "JOIN"), ("FULL JOIN", "LEFT JOIN"), ("IS NOT DISTINCT FROM", "="),
    (" <= ", " < "), (" >= ", " > "), ("NOT IN", "IN"), ("NOT EXISTS", "EXISTS"),
    (" 1 PRECEDING", " 2 PRECEDING"), ("SECOND PRECEDING", "MINUTE PRECEDING"), ("CUBE", "ROLLUP"),
    ("LIMIT 2", "LIMIT 3"), ("OFFSET 1", "OFFSET 2"), ("'-1' SECOND", "'1' SECOND"),
    ("' SECOND)", "' MINUTE)"), ("PAST LAST ROW", "TO NEXT ROW"), ("+? ", "+ "),
]  # fmt: skip


def with_detail(node: Node, old: str, new: str) -> Node:
    """Leaves alone windows whose lengths must divide each other, and calls that hide an order."""
    if isinstance(node, Call) and "order-blind" in node.tags:
        return node
    node = with_children(node, [with_detail(child, old, new) for child in children(node)])
    if isinstance(node, Select):
        return replace(node, ending=node.ending.replace(old, new))
    if isinstance(node, Source) and "CUMULATE" not in node.tags and "HOP" not in node.tags:
        node = replace(node, in_batch=node.in_batch and node.in_batch.replace(old, new))
    elif not isinstance(node, Call) or "HOP" in node.form:
        return node
    return (
        replace(node, form=node.form.replace(old, new), sqlite=None) if old in node.form else node
    )


def near_twins(context: Context, input: Relation) -> Relation | None:
    dice = context.dice
    input = named(context, input)
    if dice.chance(0.75):
        first = dice.choice(UNARY)(context, input)
    else:
        first = dice.choice(BINARY)(context, input, aliased(context, input, input.name or ""))
    if not first:
        return None
    query = query_of(context, first)
    others = (with_detail(query, *detail) for detail in dice.sample(DETAILS, len(DETAILS)))
    other = next((other for other in others if spell(other) != spell(query)), None)
    if not isinstance(other, Select):
        return None
    both = SetOperation("UNION ALL", query, other, tags("set-operation", "UNION ALL", "near-twins"))
    result = reordered(derived(context, merged(first, first), both), may_update=False)
    return replace(result, size=2 * first.size, unique=())

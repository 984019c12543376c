"""What the sides of a claim need in order to have a value, and the hypotheses do not give."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from contextvars import Context
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from prml4.proof.core.budget import Exhausted
from prml4.proof.core.build import number
from prml4.proof.core.hypotheses import Constraint, Domain, Hypotheses, Relation
from prml4.proof.core.rewriting import free_indices, free_symbols, plain, substitute
from prml4.proof.core.tree import (
    SCALAR,
    Apply,
    At,
    Integral,
    Limit,
    Members,
    Node,
    Number,
    Op,
    Range,
    Reduce,
    children,
    map_children,
)
from prml4.proof.symbolic.claims import goals
from prml4.proof.symbolic.deductions import regular
from prml4.proof.symbolic.elimination import follows
from prml4.proof.symbolic.inequalities import is_above_zero
from prml4.proof.symbolic.layout import Layout
from prml4.proof.symbolic.terms import ZERO, Poly
from prml4.proof.symbolic.translate import Scope
from prml4.proof.symbolic.workspace import Unsupported, workspace

BUDGET = 4_000
MOST_TRIED = 25
MOST_COMPARED = 6  # provisos that are dropped if the others imply them
Sums = tuple[tuple[str, Range | Members | None], ...]


def provisos(sides: tuple[Node, ...], hypotheses: Hypotheses) -> list[Constraint]:
    """Each compares something with 0, for all the indices that are summed round it.

    A premise is taken to have a value, so what it needs goes without saying.
    """
    premises = (side for c in hypotheses.constraints for side in (c.left, c.right))
    granted = {need for side in premises for need in _needs(side, ())}
    needed = dict.fromkeys(need for side in sides for need in _needs(side, ()))
    left = [need for need in needed if need not in granted]
    left[:MOST_TRIED] = [need for need in left[:MOST_TRIED] if not _is_implied(need, hypotheses)]
    for need in left[:MOST_COMPARED] if len(left) > 1 else ():
        others = (*hypotheses.constraints, *(other for other in left if other != need))
        if _is_implied(need, replace(hypotheses, constraints=others)):
            left.remove(need)
    return left


def _needs(node: Node, sums: Sums) -> Iterator[Constraint]:
    if isinstance(node, At | Integral | Limit):
        for need in _needs(node.body, sums):
            if node.variable.name not in free_symbols(need.left):
                yield need
            elif isinstance(node, At) and not node.variable.indices:
                there = _without_zeros(substitute(need.left, node.variable, node.value))
                summed = dict(sums).keys() & free_indices(there)
                for_all = need.for_all or (sums if summed else ())
                yield Constraint(there, need.relation, need.right, for_all)
    elif isinstance(node, Reduce):
        yield from _needs(node.body, (*sums, (node.index.name, node.over)))
    else:
        for child in children(node):
            yield from _needs(child, sums)
    if own := _own_need(node):
        used = set(free_indices(own[0]))
        yield Constraint(*own, number(0), sums if used & dict(sums).keys() else ())


def _without_zeros(node: Node) -> Node:
    """u + g·0 as u."""
    match node:
        case Apply(Op.ADD, (kept, Apply(Op.MUL | Op.MATMUL, (_, last)))):
            if last == number(0) or getattr(last, "op", None) is Op.ZEROS:
                return _without_zeros(kept)
    return map_children(node, _without_zeros)


def _own_need(node: Node) -> tuple[Node, Relation] | None:
    match node:
        case Apply(Op.DIV, (_, below)):
            return below, "!="
        case Apply(Op.INVERSE, (square,)):
            return square if square.shape == SCALAR else Apply(Op.DET, (square,)), "!="
        case Apply(Op.LN, (argument,)):
            return argument, ">"
        case Apply(Op.SQRT, (argument,)):
            return argument, ">="
        case Apply(Op.POW, (base, exponent)) if (value := _literal(exponent)) is not None:
            if value.denominator > 1:
                return base, ">" if value < 0 else ">="
            return (base, "!=") if value < 0 else None
    return None


def _literal(node: Node) -> Fraction | None:
    match plain(node):
        case Number(value):
            return value
        case Apply(Op.NEG, (inner,)) if (found := _literal(inner)) is not None:
            return -found
        case Apply(Op.DIV, (top, bottom)) if (a := _literal(top)) and (b := _literal(bottom)):
            return a / b
    return None


def _is_implied(need: Constraint, hypotheses: Hypotheses) -> bool:
    """The steps of a chain share their needs. So this asks with only the symbols that matter, and
    outside any allowance, so that the answer can be kept."""
    if (_literal(need.left) or 0) > 0:
        return True
    constraints, ranges = hypotheses.constraints, {**hypotheses.ranges, **dict(need.for_all)}
    used = free_symbols(need.left, *(side for c in constraints for side in (c.left, c.right)))
    domains = {n: d for n, d in hypotheses.domains.items() if n in used or d.integer or d.definite}
    known = frozenset(domains.items()), hypotheses.sizes, tuple(ranges.items()), constraints
    return Context().run(_follows, need, *known)


@lru_cache(256)
def _follows(
    need: Constraint,
    domains: frozenset[tuple[str, Domain]],
    sizes: tuple[str, ...],
    ranges: Sums,
    constraints: tuple[Constraint, ...],
) -> bool:
    def shown(value: Poly) -> bool:
        if need.relation == "!=":
            return regular(ZERO).divides(value)
        return is_above_zero(value, strict=need.relation == ">")

    inside = Hypotheses(dict(domains), sizes, dict(ranges), constraints)
    zero = Apply(Op.ZEROS, (), need.left.shape)
    with suppress(Unsupported, Exhausted, RecursionError), workspace(inside.domains, BUDGET):
        values = (value for value, _ in goals(Scope(inside, Layout({})), need.left, zero))
        return all(shown(value) or follows(value, shown, defined=False) for value in values)
    return False

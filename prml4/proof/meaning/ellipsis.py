r"""Sums, products and lists written with dots, as in `a_1 x_1 + \cdots + a_N x_N`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from prml4.proof.core import build
from prml4.proof.core.rewriting import free_indices, fresh
from prml4.proof.core.tree import (
    ONE,
    SCALAR,
    Apply,
    At,
    Derivative,
    Index,
    Node,
    Op,
    Range,
    Reduce,
    Size,
    Symbol,
    size_node,
)
from prml4.proof.latex.names import spell, subscript_parts
from prml4.proof.latex.syntax import Item, Items, descend, in_brackets, rebuilt, split
from prml4.proof.meaning import operands, reductions, shapes

if TYPE_CHECKING:
    from prml4.proof.meaning.reader import Reader


_TIMES = (r"\cdot", r"\times", "*")


class _UnlikeError(Exception):
    """Two terms differ in more than a subscript."""


def without_dots(reader: Reader, items: Items) -> Items:
    r"""The same items, with each such run of terms as one `\sum`."""
    if not any(item.is_mark(r"\dots") for item in items):
        return items
    if reader.scope.lenient:
        items = tuple(_between_pluses(rebuilt(items, _lowered)))
    items = _with_products(reader, items)
    terms = split(items, "+")
    while (i := next((i for i, t in enumerate(terms) if spell(t) == r"\dots"), None)) is not None:
        dots = terms[i][0]
        try:
            start, total = _as_sum(reader, terms, i)
        except _UnlikeError:
            raise dots.fault("dotted-terms") from None
        terms[start : i + 2] = [total]
    plus = Item("mark", "+", items[0].place)
    return tuple(item for term in terms for item in (plus, *term))[1:]


def _between_pluses(items: Items) -> Iterator[Item]:
    """Dots with a plus on one side, and a term on the other, have a plus there too."""
    for i, item in enumerate(items):
        beside = items[max(0, i - 1) : i + 2 : 2] if i > 0 and item.is_mark(r"\dots") else ()
        marks = [x for x in beside if x.kind == "mark"]
        if len(beside) == 2 and [x.text for x in marks] == ["+"]:
            yield from (item, *marks) if beside[0] in marks else (*marks, item)
        else:
            yield item


def _with_products(reader: Reader, items: Items) -> Items:
    """The same items, with each f(x₁) f(x₂) ⋯ f(x_N) as one product in a bracket."""
    dots = next((i for i, item in enumerate(items) if item.is_mark(r"\dots")), 0)
    before, after = split(items[:dots], "+", "-")[-1], split(items[dots + 1 :], "+", "-")[0]
    start, end = dots - len(before), dots + 1 + len(after)
    arrays = (x for x in after if x.kind == "letter" and (x.text in "ABHRSUVW" or x.font == "bold"))
    if any(arrays) or any(x.kind == "mark" and not x.is_mark(*_TIMES) for x in before + after):
        return items
    before, after = (tuple(x for x in run if x.kind != "mark") for run in (before, after))
    for size in range(min(len(before), len(after)), 0, -1):
        cuts = range(len(before) % size, len(before), size)
        factors = [*(before[i : i + size] for i in cuts), items[dots : dots + 1], after[:size]]
        with suppress(_UnlikeError):
            first, (total, body) = _as_sum(reader, factors, len(cuts))
            whole = replace(body, parts=((replace(total, text=r"\prod"), body),))
            return (*items[:start], *before[: cuts[first]], whole, *after[size:], *items[end:])
    return items


def listed(reader: Reader, parts: list[Items], across: bool) -> Node | None:
    """The array whose blocks run from the first to the Nth, `across` a row or down a column."""
    if (
        parts[3:]
        and parts[-1]
        and spell(parts[-3]) == r"\dots"
        and _is_before(parts[-2], parts[-1])
    ):
        parts = [*parts[:-2], parts[-1]]
    if len(parts) < 3 or spell(parts[-2]) != r"\dots":
        return None
    at = parts[-2][0]
    if reader.scope.lenient:
        parts = [rebuilt(part, _lowered) for part in parts]
    try:
        index = _unused_index(reader, parts, at)
        term, _, upper = _common(parts[0], parts[-1], index)
        numbers = [_number(_position(part, parts[-1], index) or ()) for part in parts[:-2]]
        if numbers != [*range(1, len(parts) - 1)]:
            raise _UnlikeError
    except _UnlikeError:
        raise at.fault("dotted-entries") from None
    reader.scope.add_sizes(tuple(item for item in upper if item.text not in reader.locals))
    n, count = Index(index.text), operands.read_size(reader, upper)
    with reader.binding({n.name: n}):
        block = reader.expression(term, at)
    block = build.transpose(block) if across else block
    if block.shape[0] != ONE:
        raise at.fault("dotted-entries")
    match block:
        case Apply(Op.ENTRY, (column, row, _)) if row == n and column.shape[1] == ONE:
            if not shapes.agree(column.shape[0], count) or n.name in free_indices(column):
                raise at.fault("dotted-entries")
            whole = column
        case _:
            whole = stacked(block, n, count, at)
    return build.transpose(whole) if across else whole


def _is_before(term: Items, last: Items) -> bool:
    """Whether it is the last term with K - 1 for its K."""
    with suppress(_UnlikeError):
        _, lower, upper = _common(term, last, last[0])
        return spell(lower) == f"{spell(upper)} - 1"
    return False


def drawn_diagonal(reader: Reader, grid: list[list[Items]]) -> Node | None:
    """The diagonal of a matrix with dots, whose other cells are zeros, dots or blank."""
    off = (cell for i, row in enumerate(grid) for j, cell in enumerate(row) if i != j)
    if any(len(row) <= i or len(row) > len(grid) for i, row in enumerate(grid)):
        return None
    if any(spell(cell) not in ("", "0", r"\dots") for cell in off):
        return None
    return listed(reader, [row[i] for i, row in enumerate(grid)], across=False)


def over_its_index(reader: Reader, entry: Node, at: Item) -> Node:
    """The column of all the μ_i, in diag(μ_i)."""
    letters = [letter for letter in free_indices(entry) if letter not in reader.locals]
    if entry.shape != SCALAR or len(letters) != 1:
        return entry
    span = reductions.implied_range(reader, letters[0], entry, at)
    count = shapes.as_size(span.upper) if isinstance(span, Range) else None
    if count is None:
        raise at.fault("dotted-entries")
    return stacked(entry, Index(letters[0]), count, at)


def is_listed(node: Node) -> bool:
    """Whether `listed` made this array."""
    match node:
        case Apply(Op.TRANSPOSE, (inner,)):
            return is_listed(inner)
    return isinstance(node, At) and isinstance(node.value, Apply) and node.value.op is Op.ZEROS


def _lowered(item: Item) -> Item:
    """In w^{(1)}, …, w^{(m)} the number is an index."""
    numbered = item.sups and spell(item.sups[0]) in ("( 1)", "( 2)", "( 3)") and not item.sub
    return replace(item, sub=item.sups[0][0].parts[0], sups=item.sups[1:]) if numbered else item


def stacked(row: Node, n: Index, count: Size, at: Item) -> Node:
    """The matrix with these rows is the gradient in V of Σₙ Σⱼ Vₙⱼ rowₙⱼ."""
    if (shape := (count, row.shape[1])) == SCALAR:
        raise at.fault("dotted-entries")
    v, j = Symbol(fresh(r"\boldsymbol{\vartheta}", row), (), shape), Index(fresh("j", row, n))
    if row.shape == SCALAR:
        term = build.times(shapes.entry(v, [n], at), row)
    else:
        product = build.times(shapes.entry(v, [n, j], at), shapes.entry(row, [j], at))
        term = Reduce(Op.ADD, j, Range(build.number(1), size_node(shape[1])), product)
    total = Reduce(Op.ADD, n, Range(build.number(1), size_node(count)), term)
    return At(Derivative(total, v, shape), v, Apply(Op.ZEROS, (), shape), shape)


def _unused_index(reader: Reader, terms: list[Items], at: Item) -> Item:
    taken = {item.text for term in terms for item in descend(term)}
    taken |= {*reader.locals, *reader.scope.entries, *reader.scope.sizes}
    letter = next((letter for letter in "nijklmpqrs" if letter not in taken), None)
    if letter is None:
        raise _UnlikeError
    return Item("letter", letter, at.place)


def _as_sum(reader: Reader, terms: list[Items], dots: int) -> tuple[int, Items]:
    """The position of the first term of the run, and its sum."""
    if not 0 < dots < len(terms) - 1:
        raise _UnlikeError
    last = split(terms[dots + 1], "-")[0]
    place = terms[dots][0].place
    index = _unused_index(reader, terms, terms[dots][0])
    body, lower, upper = _common(terms[dots - 1], last, index)
    start = dots - 1
    while start > 0 and (earlier := _position(terms[start - 1], last, index)):
        if _number(earlier) + 1 != _number(lower):
            raise _UnlikeError
        start, lower = start - 1, earlier
    if _number(lower) > 2 or any(_position(t, last, index) for t in terms[dots + 2 : dots + 3]):
        raise _UnlikeError
    reader.scope.add_sizes(upper)
    limit = (index, Item("relation", "=", place), *lower)
    total = Item("mark", r"\sum", place, sub=limit, sups=(upper,))
    bracket = in_brackets(body, place)
    return start, (total, bracket, *terms[dots + 1][len(last) :])


def _number(items: Items) -> int:
    if len(items) != 1 or items[0].kind != "digit" or not items[0].bare:
        raise _UnlikeError
    return int(items[0].text)


def _position(term: Items, last: Items, index: Item) -> Items | None:
    """The subscript at which `term` belongs to the run that ends with `last`, if it does."""
    try:
        return _common(term, last, index)[1]
    except _UnlikeError:
        return None


def _common(first: Items, last: Items, index: Item) -> tuple[Items, Items, Items]:
    """The general term, and the one pair of subscripts or powers in which the two differ."""
    ends: dict[tuple[str, str], tuple[Items, Items]] = {}

    def subscript(one: Items, other: Items) -> Iterator[Item]:
        parts = subscript_parts(one), subscript_parts(other)
        pairs = zip(*parts, strict=True) if len(parts[0]) == len(parts[1]) else [(one, other)]
        for a, b in pairs:
            yield Item("mark", ",", index.place)
            if spell(a) == spell(b):
                yield from a
            else:
                ends[spell(a), spell(b)] = a, b
                yield index

    def power(one: Items, other: Items) -> Iterator[Item]:
        if spell(one).isdigit() and len(other) == 1 and other[0].kind == "letter":
            ends[spell(one), spell(other)] = one, other
            yield index
        else:
            yield from merge(one, other)

    def merge(ones: Items, others: Items) -> Iterator[Item]:
        if len(ones) != len(others):
            raise _UnlikeError
        for a, b in zip(ones, others, strict=True):
            if _outline(a) != _outline(b):
                raise _UnlikeError
            same = spell(a.sub or ()) == spell(b.sub or ())
            yield replace(
                a,
                sub=a.sub if same else tuple(subscript(a.sub or (), b.sub or ()))[1:],
                parts=tuple(tuple(merge(*pair)) for pair in zip(a.parts, b.parts, strict=True)),
                sups=tuple(tuple(power(*pair)) for pair in zip(a.sups, b.sups, strict=True)),
            )

    body = tuple(merge(first, last))
    if len(ends) != 1:
        raise _UnlikeError
    [(lower, upper)] = ends.values()
    if not lower or not upper:
        raise _UnlikeError
    return body, lower, upper


def _outline(item: Item) -> tuple[object, ...]:
    counts = len(item.parts), len(item.sups), item.sub is None
    return item.kind, item.text, bool(item.sub) or item.font, item.accents, counts

r"""Sums and products as homework writes them: `\sum t_n`, `\sum_{k=1,2}`, `\sum_{n:t_n=1}`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

from prml4.proof.core import build
from prml4.proof.core.build import number
from prml4.proof.core.hypotheses import Domain
from prml4.proof.core.rewriting import free_indices, free_symbols, substitute
from prml4.proof.core.tree import SCALAR, Apply, Index, Node, Number, Op, Symbol
from prml4.proof.latex.names import is_index, spell, stem
from prml4.proof.latex.syntax import Item, Items, descend, split
from prml4.proof.meaning import applications, fonts, functions, indices, shapes, unknowns

if TYPE_CHECKING:
    from prml4.proof.meaning.reader import Cursor, Reader


@dataclass(frozen=True)
class Loose:
    """The sum with regular limits, the condition on its terms, and the x_n of "x in C_1"."""

    item: Item
    condition: Items = ()
    points: Items = ()


def completed(reader: Reader, item: Item, cursor: Cursor) -> Loose:
    if not reader.scope.lenient or item.kind != "mark":
        return Loose(item)
    sub, condition = _without_condition(reader, item.sub or ())
    equals = Item("relation", "=", item.place)
    if all(part.kind == "digit" for part in sub):
        letters = tuple(Item("letter", x, item.place) for x in _indices(reader, item, cursor))
        sub = (*letters, equals, *sub) if sub and item.sups else letters
    if len(sub) == 1 and indices.is_class(sub[0]) and not item.sups:
        bare = (Item("letter", x, item.place) for x in _indices(reader, item, cursor))
        sub = (*bare, Item("relation", r"\in", item.place), *sub)
    if (points := points_in(sub)) and not item.sups:
        spare = next((x for x in "nmijl" if x not in _taken(reader, cursor)), "n")
        index = Item("letter", spare, sub[0].place)
        points, members = tuple(replace(x, sub=(index,)) for x in points), (index, *sub[1:])
        if indices.is_class(sub[2]):
            return Loose(replace(item, sub=members), condition, points)
        if _is_named_set(reader, sub[2:]) and not condition:
            return Loose(replace(item, sub=(index,)), members, points)
    sides = split(sub, "=", r"\in")
    if len(sides) == 2 and len(sides[0]) == 1 and sides[1] and not item.sups:
        (name,), values = sides
        braced = len(values) == 1 and values[0].text == r"\{"
        listed = split(values[0].parts[0] if braced else values, ",")
        numbers = [spell(value) for value in listed]
        if indices.is_class(values[0]) and name.sub:
            sub = (*name.sub, *sub[1:])
        elif (
            sub[1].is_mark(r"\in")
            and _is_named_set(reader, values)
            and is_index(name)
            and not condition
        ):
            sub, condition = (name,), sub
        elif sub[1].is_mark(r"\in") and _is_named_set(reader, values) and name.sub:
            sub, condition = name.sub, (*name.sub, *sub[1:])
        elif numbers == ["1"] and not braced:
            sub = (name,)
        elif len(numbers) > 1 and " ".join(numbers) in "0 1 2 3 4 5" and all(numbers):
            item, sub = replace(item, sups=(listed[-1],)), (name, equals, *listed[0])
    return Loose(replace(item, sub=sub), condition)


def points_in(sub: Items) -> Items:
    """The x of "x in S", or the x and y of "(x, y) in S"."""
    if len(sub) != 3 or not sub[1].is_mark(r"\in") or sub[2].kind != "letter":
        return ()
    names = tuple(applications.plain_names(sub[0].parts[0] if sub[0].text == "(" else sub[:1]))
    data = indices.is_class(sub[2]) or all(x.text in (*"xytz", r"\phi") for x in names)
    return names if data and all(x.bare and not is_index(x) for x in names) else ()


def _is_named_set(reader: Reader, items: Items) -> bool:
    """As the misclassified points are in "n in M". A size would mean all up to it."""
    name = items[0]
    return (
        len(items) == 1 and name.kind == "letter" and name.text.isupper()
        and not indices.is_class(name) and stem(name) not in reader.scope.sizes
    )  # fmt: skip


def _taken(reader: Reader, cursor: Cursor) -> set[str]:
    return {*reader.locals, *reader.scope.sizes, *(item.text for item in descend(cursor.items))}


def _without_condition(reader: Reader, sub: Items) -> tuple[Items, Items]:
    """The condition follows a colon or a bar, or it starts at a subscripted letter, as t_n = 1."""
    for i, part in enumerate(sub):
        if part.is_mark(":", r"\mid"):
            return sub[:i], sub[i + 1 :]
        related = part.sub and any(other.is_mark("=", r"\neq") for other in sub[i + 1 : i + 2])
        if related and i and sub[i - 1].is_mark(","):
            return sub[: i - 1], sub[i:]
        if related and not i:
            return tuple(x for x in part.sub or () if x.text not in reader.locals)[:1], sub
    return sub, ()


def _indices(reader: Reader, item: Item, cursor: Cursor) -> list[str]:
    """What a sum with no index runs over: a letter that is free in its term, or all of them."""
    signs = 1
    while (other := cursor.peek()) and other.is_mark(item.text) and other.bare:
        cursor.take()
        signs += 1
    body = reader.signed(replace(cursor), reader.term)
    letters = [x for x in free_indices(body) if x not in reader.locals and "'" not in x]
    if len(letters) < signs or (signs > 1 and len(letters) > signs):
        raise item.fault("index-missing")
    ways = [f"index {','.join(letters)}"]
    if len(letters) > signs:
        ways = [f"index {letter}" for letter in letters] + ways
    way = reader.choose("index-missing", item, ways, key=tuple(letters)).partition(" ")[2]
    reader.loosely("index", item, value=way)
    return way.split(",")


def read_term(reader: Reader, loose: Loose, letters: list[str], cursor: Cursor) -> Node:
    """What is summed, with its indices bound."""
    if not loose.points:
        return _reaching(reader, loose.item, letters, cursor)
    point, others = loose.points[0], replace(loose, points=loose.points[1:])
    member, name = reader.expression((point,), point), replace(point, sub=None)
    reader.loosely("point", point, name=stem(point), member=spell((point,)))
    with reader.binding({stem(name): member}):
        body = read_term(reader, others, letters, cursor)
    for symbol in free_symbols(body).values():  # an unspecified f(x) is one number
        entry = None if symbol.indices else reader.variable(symbol.name)
        if entry and stem(fonts.as_declared(reader, name)) in functions.moved_by(reader, entry):
            raise point.fault("unknown-dependence", name=symbol.name, variable=stem(name))
    whole = free_symbols(body).get(stem(fonts.as_declared(reader, name)))  # within definitions
    if whole is None:
        return body
    return substitute(body, whole, shapes.alike(whole, member, "match", point)[1])


def _reaching(reader: Reader, item: Item, letters: list[str], cursor: Cursor) -> Node:
    """The next term; and perhaps later ones, if they use the index and nothing else binds it.

    If the first has no index either, or a later one has it, all of them may be meant.
    """
    start = cursor.position
    body = reader.signed(cursor, reader.term)
    if not reader.scope.lenient or item.text != r"\sum" or not letters:
        return body
    end = last = cursor.position
    for term in split(cursor.items[last:], "+", "-")[1:]:
        inner = list(descend(term))
        sums = (x for x in inner if x.is_mark(r"\sum", r"\prod") or x.text in ("max", "min"))
        if any(not x.sub or any(y.text in letters for y in descend(x.sub)) for x in sums):
            break
        last += 1 + len(term)
        if any(x.is_letter(*letters) for x in inner):
            end = last
    ways = ["wide-sum", "narrow-sum"] if end > cursor.position else ["narrow-sum"]
    if start > 1 and cursor.items[start - 2].kind == "word":  # as in ln Σ exp(a_k) - a_k
        ways.reverse()
    idle = last > end and set(letters).isdisjoint(free_indices(body))
    if not (idle or ways[1:]):
        return body
    rivals = ["all-terms"] if last > end else []
    way = reader.choose("sum-reach", item, ways, rivals=rivals, key=letters[0], letter=letters[0])
    if way == "narrow-sum":
        return body
    cursor.position = last if way == "all-terms" else end
    return reader.expression(cursor.items[start : cursor.position], item)


def indicator(reader: Reader, condition: Items, at: Item) -> Node:
    """1 where the condition holds, and 0 elsewhere."""
    parts = split(condition, r"\land")
    if parts[1:] and all(any(item.kind == "relation" for item in part) for part in parts):
        return reduce(build.times, (indicator(reader, part, at) for part in parts))
    sides = split(condition, "=", r"\neq")
    if len(sides) != 2 or not all(sides) or any(x.is_mark(",") for x in condition):
        return _unknown_indicator(reader, condition, at)
    left, right = (
        indices.read_index(reader, side) if is_index(side[0]) and len(side) == 1
        else reader.expression(side, at)
        for side in sides
    )  # fmt: skip
    if not (indices.is_whole(reader, left) and indices.is_whole(reader, right)):
        return _unknown_indicator(reader, condition, at)
    variable = reader.variable(left.name) if isinstance(left, Symbol) else None
    node: Node = Apply(Op.DELTA, (left, right))
    binary = variable is not None and variable.domain.values == (0, 1)
    if binary and isinstance(right, Number) and right.value in (0, 1):
        node = left if right.value else build.minus(number(1), left)
    return node if condition[len(sides[0])].text == "=" else build.minus(number(1), node)


def _unknown_indicator(reader: Reader, condition: Items, at: Item) -> Node:
    domain = Domain(SCALAR, values=(Fraction(0), Fraction(1)))
    reader.doubts.append(at.fault("unread-indicator"))
    return unknowns.unknown(reader, condition, r"\mathbb{1}[@]", domain)


def read_indicator(reader: Reader, item: Item, cursor: Cursor) -> Node | None:
    r"""`1\{t_n = 1\}` or `I(j = k)`."""
    bracket = cursor.peek()
    if not reader.scope.lenient or item.text not in ("1", "I", r"\delta") or item.sups:
        return None
    if item.sub:
        held = (
            item.sub[0].parts[0] if item.sub[0].kind == "fence" and not item.sub[1:] else item.sub
        )
        return indicator(reader, held, item) if any(x.kind == "relation" for x in held) else None
    if not (bracket and bracket.kind == "fence" and bracket.bare):
        return None
    if not any(part.kind == "relation" for part in bracket.parts[0]):
        return None
    return indicator(reader, cursor.take().parts[0], bracket)


def unnamed_size(reader: Reader, letter: str, at: Item) -> Node:
    """The upper limit of a sum over i or j: a letter that counts something here, or else N."""
    scope = reader.scope
    counts = [
        name
        for name in ("KNnmM" if letter == "j" else "NnmM")
        if (name in scope.sizes or name in scope.entries)
        and not isinstance(reader.locals.get(name), Index)
    ]
    if not counts:
        scope.sizes.add("N")
    ways = [f"upper-limit {name}" for name in counts or "N"]
    name = reader.choose("unknown-range", at, ways, key=letter, name=letter)[-1]
    reader.loosely("upper-limit", at, name=letter, value=name)
    return shapes.scalar(reader.expression((Item("letter", name, at.place),), at), "limit", at)

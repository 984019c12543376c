"""A piece that cannot be read, as an unknown number.

What holds for any value of it holds for the writer's. Nothing is refuted by one.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from prml4.proof.core.errors import NotationError
from prml4.proof.core.hypotheses import Domain
from prml4.proof.core.rewriting import free_indices, free_symbols
from prml4.proof.core.tree import ONE, SCALAR, Index, Node, Symbol
from prml4.proof.latex.names import declared_name, is_index, spell, stem
from prml4.proof.latex.syntax import Item, Items, descend, split
from prml4.proof.meaning import applications, factors, fonts, operands
from prml4.proof.meaning.scope import Definition, Variable

if TYPE_CHECKING:
    from prml4.proof.meaning.reader import Cursor, Reader

_OF_A_NAME = ("product-or-value", "no-such-arguments", "unknown-word", "decorated-name")
_CALL = "{}"  # starts the name of each, and does not show


def is_unknown_call(name: str) -> bool:
    return name.startswith(_CALL)


def call(reader: Reader, items: Items) -> Symbol:
    return unknown(reader, items, f"{_CALL}@", Domain(SCALAR))


def unknown(reader: Reader, items: Items, form: str, domain: Domain) -> Symbol:
    """One for each value of the indices in `items`, and it moves with their symbols. Its name is
    `form`, with their spelling for @."""
    letters: list[str] = []

    def blanked(item: Item, script: bool = False) -> Item:
        bound = item.kind == "letter" and isinstance(reader.locals.get(item.text), Index)
        if item.bare and (bound or (script and is_index(item))):
            letters.append(item.text)
            return replace(item, text="#")
        return replace(
            item,
            parts=tuple(tuple(blanked(x, script) for x in part) for part in item.parts),
            sub=item.sub and tuple(blanked(x, True) for x in item.sub),
            sups=tuple(tuple(blanked(x, True) for x in sup) for sup in item.sups),
        )

    name = form.replace("@", spell(tuple(map(blanked, items))))
    labels = {y for x in items if x.text.isupper() for y in x.sub or ()}  # as in D_{wrong}
    written = (x for x in descend(items) if x.kind == "letter" and x not in labels)
    names = [fonts.as_declared(reader, x) for x in written]
    moved = {declared_name(x).name for x in names}
    for item in names:
        local = stem(item) in reader.locals and item.text not in letters
        if local or applications.is_defined(reader, item) or operands.is_entry(reader, item):
            node = reader.expression((replace(item, sups=()),), item)
            moved |= free_symbols(node).keys()
            letters += [x for x in free_indices(node) if x not in letters]
    name += "_{#}" * (len(letters) - name.count("#"))
    reader.entries[name] = Variable(name, tuple(letters), (), domain, ())
    reader.hidden[name] = moved
    return Symbol(name, tuple(map(Index, letters)))


def read_slope(reader: Reader, cursor: Cursor, variables: list[Node | None]) -> Node | None:
    """The gradient or the Hessian of a function that is not known, at a point such as w₀ or ŵ."""
    name, bracket = cursor.peek(), cursor.peek(1)
    if not (reader.scope.lenient and name and bracket and bracket.text == "(" and name.bare):
        return None
    points = applications.plain_names(bracket.parts[0])
    meanings = reader.scope.functions.get(stem(name), {}).values()
    unknown = meanings and not any(isinstance(x, Definition) for x in meanings)
    if not (unknown and len(points) == 1 and len(variables) <= 2):
        return None
    (point,), by = points, {getattr(x, "name", "") for x in variables if x}
    if (point.bare and not point.accents) or by - {stem(replace(point, accents=()))}:
        return None
    size, columns = (value := reader.expression((point,), point)).shape
    if columns != ONE or reader.locals.keys() & free_indices(value):
        return None
    cursor.position += 2
    shape = (size, size if variables[1:] else ONE)
    call = rf"\nabla{'^2' * (len(variables) - 1)} {spell((name, replace(bracket, sups=())))}"
    reader.entries[call] = Variable(call, (), (), Domain(shape, symmetric=shape[1] != ONE), ())
    reader.hidden[call] = {*free_symbols(value)}
    return factors.scripts(reader, Symbol(call, (), shape), bracket)


def read_call(reader: Reader, cursor: Cursor, start: int, error: NotationError) -> Node:
    """A function of numbers that is not known, such as f'(w₀) or sigm(wᵀx). Otherwise `error`."""
    name, bracket = (*cursor.items[start : start + 2], None, None)[:2]
    called = name and name.font != "bold" and bracket and bracket.text == "(" and bracket.parts
    own = bool(name and error.text.code in _OF_A_NAME and error.place == name.place)
    if not (reader.scope.lenient and called and own and name and bracket):
        raise error
    arguments = split(factors.inside(bracket), ",", ";", r"\mid")
    values = [e for e in reader.scope.functions.get(stem(name), {}).values() if not name.sups]
    number = bool(values) and all(getattr(e, "domain", None) == Domain(SCALAR) for e in values)
    number |= name.text in ("p", "P") and not name.sups
    small = name.text.islower()  # Diagonal(p) or H(ξ) is likely a matrix
    if not (
        number or (small and all(reader.expression(x, name).shape == SCALAR for x in arguments))
    ):
        raise error
    cursor.position = start + 2
    written = name, replace(bracket, sub=None, sups=())
    reader.loosely("unknown", name, name=spell(written))
    reader.doubts.append(error)
    return factors.scripts(reader, call(reader, written), bracket)

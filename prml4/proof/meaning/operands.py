"""What a name stands for: a variable, a definition, an entry, or a standard constant."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from prml4.proof.core import build
from prml4.proof.core.classes import class_size
from prml4.proof.core.families import CLASS_SIZE, fill
from prml4.proof.core.rewriting import free_symbols, with_indices
from prml4.proof.core.tree import (
    ONE,
    SCALAR,
    Apply,
    Index,
    Named,
    Node,
    Number,
    Op,
    Shape,
    Size,
    Symbol,
)
from prml4.proof.core.wording import say
from prml4.proof.latex.names import (
    INDEX_LETTERS,
    candidates,
    compose,
    declared_name,
    is_layer,
    spell,
    split_decoration,
    stem,
    subscript_parts,
)
from prml4.proof.latex.spellings import WORDS
from prml4.proof.latex.syntax import Item, Items, descend, split
from prml4.proof.meaning import (
    applications,
    builtins,
    events,
    factors,
    fonts,
    functions,
    indices,
    shapes,
    typed,
)
from prml4.proof.meaning.scope import Definition, Entry, Variable

if TYPE_CHECKING:
    from prml4.proof.meaning.reader import Cursor, Reader

_STEP = re.compile(r"(t|k|\\tau)( [-+] 1)?|\d")
ITERATES = ("w", "W", "b", r"\theta", r"\beta")
OBJECTIVES = ("J", "E", "L", "l", r"\ell", "Q")
MAX_DIMENSION = 100
MAX_DEFINITION_DEPTH = 100


def read_name(reader: Reader, item: Item, cursor: Cursor) -> Node:
    """The factor that starts with the letter or word `item`."""
    if item.text in reader.scope.commands:
        reader.loosely("command", item, command=item.text)
        if not item.sub and item.text not in reader.scope.sizes:  # it may stand for a number
            reader.doubts.append(item.fault("unknown-command", command=item.text))
    if not events.is_probability(reader.scope, item, cursor.peek(), reader.locals):
        item = fonts.as_declared(reader, item)
    if _may_be_mean(reader, item, cursor.peek()):
        reader.doubts.append(item.fault("no-law"))
    if _is_doubled_pi(reader, item, cursor):
        return factors.superscripts(reader, Apply(Op.PI, ()), item.sups, item)
    if call := functions.read_call(reader, item, cursor):
        return call
    applications.refuse_operator(reader, item, cursor.peek())
    if value := applications.read_value(reader, item, cursor):
        return value
    decoration, rest = split_decoration(item)
    readings = [(decoration, rest), ("", item.sups)] if decoration else [("", item.sups)]
    if reader.scope.lenient and is_label(item):
        readings = readings[:1]
    for decoration, sups in [] if _is_exponential(reader, item) else readings:
        if sups and spell(sups[0]) == "2" and (node := _lookup(reader, item, decoration, "^2")):
            return factors.superscripts(reader, node, sups[1:], item)
        if node := _lookup(reader, item, decoration):
            if _may_be_entry(reader, item, node) and (entry := _entry(reader, item, "", sups)):
                return entry
            if not reader.scope.lenient:
                _refuse_false_call(node, item, cursor.peek())
            return factors.superscripts(reader, node, sups, item)
        if node := _entry(reader, item, decoration, sups):
            return node
    if item.is_letter("e") and item.sub is None:
        exponent = reader.expression(item.sups[0], item) if item.sups else build.number(1)
        builtins.note_matrix_function(reader, exponent, item)
        return factors.superscripts(
            reader, shapes.call(Op.EXP, exponent, item), item.sups[1:], item
        )
    if node := _standard(reader, item):
        return factors.superscripts(reader, node, item.sups, item)
    raise _undeclared(reader, item, cursor.peek())


def _is_exponential(reader: Reader, item: Item) -> bool:
    """An upright e is the constant even beside an error e. In homework, so is the e of eᶻ."""
    if not item.is_letter("e") or item.sub is not None:
        return False
    raised = reader.scope.lenient and item.sups and item.sups[0][0].text != "("
    power = descend(item.sups[0] if raised else ())
    return item.font == "roman" or any(x.kind == "letter" and x.text != "T" for x in power)


def _may_be_entry(reader: Reader, item: Item, node: Node) -> bool:
    """Beside a vector x and the points x^{(i)}, x_k is an entry of x if nothing else fits."""
    point = isinstance(node, Symbol) and node.indices and node.shape != SCALAR
    if not (point and reader.scope.lenient and item.font != "bold" and is_entry(reader, item)):
        return False
    name = spell((replace(item, sups=()),))
    way = reader.choose("font", item, ["point"], fallbacks=["own-entry"], key=name, name=name)
    return way != "point"


def _may_be_mean(reader: Reader, item: Item, following: Item | None) -> bool:
    """In homework, an E(…) that is no defined function of its argument may be an expectation."""
    scope = reader.scope
    if not (scope.lenient and item.is_letter("E") and item.bare and factors.is_bracket(following)):
        return False
    meanings = (scope.entries.get("E"), *scope.functions.get("E", {}).values())
    return all(_is_of_a_variable(x) for x in meanings if isinstance(x, Definition))


def _is_of_a_variable(definition: Definition) -> bool:
    """E(y) = Xw gives a mean. E(w) may be an error, even if w hides in other names."""
    letters = {item.text for item in definition.signature or ()}
    return bool(letters) and letters.isdisjoint(
        (*ITERATES, *(x.text for x in descend(definition.body)))
    )


def is_label(item: Item) -> bool:
    """Whether the superscript can only be part of a name, as a star, "old" or (τ + 1) is."""
    first = item.sups[0][0] if item.sups else None
    if first is None or item.is_letter("e"):
        return False
    if is_layer(first):
        return True
    if first.kind == "fence" and first.text == "(" and first.parts[0]:
        if _STEP.fullmatch(spell(first.parts[0])) and (
            item.font == "bold" or item.text in ITERATES
        ):
            return True
        first = first.parts[0][0] if len(first.parts[0]) == 1 else first
    return first.is_mark("*") or (first.kind == "word" and f"\\{first.text}" not in WORDS)


def _lookup(reader: Reader, item: Item, decoration: str, suffix: str = "") -> Node | None:
    for name, subscripts in candidates(stem(item), item.sub, decoration):
        name += suffix
        if name in reader.locals and not subscripts:
            return reader.locals[name]
        if entry := reader.scope.entries.get(name):
            unindexed = descend(() if subscripts else item.sub or ())
            raised = descend(item.sups[0][:1] if decoration else ())
            if any(
                isinstance(reader.locals.get(part.text), Index) and part.font == "italic"
                for part in (*unindexed, *raised)
            ):
                raise item.fault("not-a-family", name=name)
            return use(reader, entry, [indices.read_index(reader, s) for s in subscripts], item)
        if name in reader.scope.sizes and not subscripts:
            if not reader.expanding:
                reader.mentioned[name] = None
            if not (item.sub and CLASS_SIZE in reader.scope.entries and stem(item) == "N"):
                return Symbol(name)
        if name == CLASS_SIZE and name in reader.scope.sizes:
            return class_size(indices.read_index(reader, subscripts[0]))
    return None


def use(reader: Reader, entry: Entry, subscripts: list[Node], at: Item) -> Node:
    """The variable or the defined quantity, with these indices."""
    reader.note(entry)
    if isinstance(entry, Variable):
        if entry.name == CLASS_SIZE and CLASS_SIZE in reader.scope.sizes and not entry.dimensions:
            return class_size(subscripts[0])
        return Symbol(entry.name, tuple(subscripts), shape_of(reader, entry))
    body = with_indices(body_of(reader, entry, at), dict(zip(entry.slots, subscripts, strict=True)))
    if CLASS_SIZE in reader.scope.sizes and any(isinstance(s, Number) for s in subscripts):
        body = indices.with_numbered_sizes(body)
    return Named(entry.name, tuple(subscripts), (), body, body.shape)


def body_of(reader: Reader, definition: Definition, at: Item) -> Node:
    if definition.name not in reader.expansions:
        reader.expansions[definition.name] = expand(reader, definition, {}, at)
    return reader.expansions[definition.name]


def shape_of(reader: Reader, variable: Variable) -> Shape:
    if not variable.dimensions:
        return variable.domain.shape
    key = f"shape of {variable.name}"
    if key not in reader.expansions:
        dimensions = variable.dimensions
        stand_in = Definition(key, (), dimensions[0], ())
        _enter(reader, stand_in, dimensions[0][0])
        with reader.binding({}, alone=True):
            rows, *columns = (read_size(reader, items) for items in dimensions)
        reader.expanding.pop()
        reader.expansions[key] = Apply(Op.ZEROS, (), (rows, columns[0] if columns else ONE))
    return reader.expansions[key].shape


def _enter(reader: Reader, definition: Definition, at: Item) -> None:
    if any(outer.name == definition.name for outer in reader.expanding):
        name = fill(definition.name, definition.slots)
        raise at.fault("circular-definition", name=name)
    if len(reader.expanding) >= MAX_DEFINITION_DEPTH:
        raise at.fault("definitions-too-deep")
    reader.expanding.append(definition)


def expand(reader: Reader, definition: Definition, parameters: dict[str, Node], at: Item) -> Node:
    """The body of a definition, with its own index letters free in it."""
    _enter(reader, definition, at)
    own: dict[str, Node] = {slot: Index(slot) for slot in definition.slots}
    with reader.binding(own | parameters, alone=True):
        body = reader.expression(typed.respelled(definition.body, reader.scope), at)
    reader.expanding.pop()
    return body


def read_size(reader: Reader, items: Items) -> Size:
    name, scope = spell(items), reader.scope
    plain = len(name) == 1 and name not in scope.entries and name not in reader.locals
    if reader.expanding and plain and name in scope.sizes:
        return Size.of(name)  # the usual dimension of a declared array
    size = shapes.as_size(reader.expression(items, items[0]))
    if size is None or size.at(dict.fromkeys(size.names, MAX_DIMENSION)) < 1:
        raise items[0].fault("not-a-size")
    if size.at(dict.fromkeys(size.names, 1)) > MAX_DIMENSION:
        raise items[0].fault("size-too-large")
    return size


def containers(item: Item, decoration: str) -> Iterator[tuple[str, list[Items], list[Items]]]:
    """The vectors and matrices that `item` could be an entry of: name, indices, and position."""
    parts = subscript_parts(item.sub)
    if item.kind != "letter" or not parts or not all(parts) or len(parts) > 5:
        return
    bold = replace(item, font="bold")
    capital = "\\" + item.text[1:].capitalize() if item.text[0] == "\\" else item.text.upper()
    options = [(bold, 2), (item, 2)]
    if item.font != "bold":
        options = [(bold, 1), *options, (replace(bold, text=capital), 2), (item, 1)]
        options.append((replace(item, text=capital), 2))
    for whole, count in options:
        if count <= len(parts):
            comma = Item("mark", ",", item.place)
            leading = tuple(x for part in parts[:-count] for x in (comma, *part))[1:]
            for name, subscripts in candidates(stem(whole), leading or None, decoration):
                yield name, subscripts, parts[-count:]


def is_entry(reader: Reader, item: Item) -> bool:
    """Whether something is declared that `item` could be an entry of."""
    names = (name for name, _, at in containers(item, "") if "0" not in map(spell, at))
    return any(name in reader.locals or name in reader.scope.entries for name in names)


def _names_entry(reader: Reader, position: list[Items]) -> bool:
    """The subscripts of w_0 and S_W make new names."""
    scope = reader.scope
    known = {*reader.locals, *scope.sizes, *scope.ranges}
    return all(
        len(part) > 1 or part[0].text in known or part[0].text in "123456789"
        or (part[0].kind == "letter" and part[0].text.islower() and part[0].font != "roman")
        for part in position
    )  # fmt: skip


def _entry(reader: Reader, item: Item, decoration: str, sups: tuple[Items, ...]) -> Node | None:
    if reader.scope.lenient and typed.is_point(item):
        return None
    for name, subscripts, position in containers(item, decoration):
        if reader.scope.lenient and not _names_entry(reader, position):
            continue
        if name in reader.locals:
            whole = reader.locals[name]
        elif entry := reader.scope.entries.get(name):
            whole = use(reader, entry, [indices.read_index(reader, s) for s in subscripts], item)
        else:
            continue
        if 2 - whole.shape.count(ONE) != len(position):
            continue
        place = [indices.read_index(reader, part) for part in position]
        return factors.scripted_entry(reader, whole, place, sups, item)
    return None


def _refuse_false_call(node: Node, item: Item, following: Item | None) -> None:
    """With `E := …`, the text `E(w)` would silently be a product."""
    if isinstance(node, Named) and following and following.kind == "fence":
        held = following.parts[0]
        single = following.text == "(" and len(held) == 1 and held[0].kind == "letter"
        if single and not held[0].sups and declared_name(held[0]).name in free_symbols(node):
            raise item.fault("product-or-value", name=stem(item))


def constant_array(reader: Reader, item: Item) -> Node:
    """A bold 0 or 1. Its subscript is its size, which is otherwise inferred."""
    if item.text not in "01":
        raise item.fault("bold-digit")
    struck = (item.text, item.font, item.sub) == ("1", "blackboard", None)
    if struck and reader.choose("font", item, ["ones"], fallbacks=["identity"]) == "identity":
        return Apply(Op.IDENTITY, (), (reader.unknown_size(item),) * 2)
    if item.sub and (item.font != "italic" or spell(item.sub) in reader.scope.sizes):
        parts = split(item.sub, r"\times", ",")
        if len(parts) > 2 or not all(parts):
            raise item.fault("not-a-size")
        rows, columns = (*(read_size(reader, part) for part in parts), ONE)[:2]
    else:
        rows = reader.unknown_size(item)
        columns = reader.unknown_size(item, 1) if item.text == "0" else ONE
    if (rows, columns) == SCALAR:
        return build.number(int(item.text))
    return Apply(Op.ONES if item.text == "1" else Op.ZEROS, (), (rows, columns))


@lru_cache(maxsize=4)
def _pi_is_prior(step: Items) -> bool:
    """In homework, a π that is taken from 1 or is differentiated by is no constant."""
    uses = applications.occurrences(step, r"\pi")
    return any(
        pi.bare and (spell(before[-2:]) == "1 -" or spell(before) in ("d", r"\partial"))
        for before, pi, _ in uses
    )


def _is_doubled_pi(reader: Reader, item: Item, cursor: Cursor) -> bool:
    """Beside a prior called π, the 2π of a Gaussian is still the constant."""
    doubled = cursor.position > 1 and spell(cursor.items[cursor.position - 2 :][:1]) == "2"
    if not (reader.scope.lenient and item.is_letter(r"\pi") and item.sub is None and doubled):
        return False
    if r"\pi" not in reader.scope.entries:
        return True
    return reader.choose("two-pi", item, ["constant-pi", "declared-pi"]) == "constant-pi"


def _standard(reader: Reader, item: Item) -> Node | None:
    """What a letter means if no hypothesis says otherwise."""
    if item.is_letter(r"\pi") and item.sub is None:
        return None if reader.scope.lenient and _pi_is_prior(reader.context) else Apply(Op.PI, ())
    if item.text in reader.scope.ranges and item.is_letter(item.text) and item.sub is None:
        return Index(item.text)
    if item.kind != "letter" or item.accents or item.text not in ("I", r"\delta"):
        return None
    parts = subscript_parts(item.sub)
    if len(parts) == 2 and all(parts) and not (item.text == "I" and parts[0][0].text.isupper()):
        return Apply(Op.DELTA, tuple(indices.read_index(reader, part) for part in parts))
    if item.text == "I":
        sizes = [
            read_size(reader, part or (item,))
            for part in split(item.sub or (), r"\times")
            if item.sub
        ]
        size = sizes[0] if sizes else reader.unknown_size(item)
        if len(set(sizes)) > 1:
            raise item.fault("identity-not-square")
        return build.number(1) if size == ONE else Apply(Op.IDENTITY, (), (size, size))
    return None


def _with_index_letters(reader: Reader, item: Item) -> Item:
    """Any letter that a sum binds makes a family, but only some letters can declare one."""
    spare = (x for x in "ijklmn" if all(part.text != x for part in item.sub or ()))
    sub = tuple(
        replace(part, text=next(spare, part.text))
        if isinstance(reader.locals.get(part.text), Index) and part.text not in INDEX_LETTERS
        else part
        for part in item.sub or ()
    )
    return replace(item, sub=sub or None)


def _undeclared(reader: Reader, item: Item, following: Item | None) -> Exception:
    named = item.text.isupper() or (item.font == "italic" and typed.is_word(item.text))
    named |= item.text.istitle() and (following is None or following.kind == "mark")
    if item.kind == "word" and not (
        reader.scope.lenient and named and not factors.is_bracket(following)
    ):
        return builtins.unknown_word(item, factors.is_bracket(following))
    if item.is_letter(r"\Sigma", r"\Pi") and any(part.is_mark("=") for part in item.sub or ()):
        return item.fault("letter-for-operator", name=item.text)
    if reader.scope.lenient:
        item = _with_index_letters(reader, item)
    target = declared_name(item)
    shown = fill(target.name, target.slots)
    known = {name: fill(name, entry.slots) for name, entry in reader.scope.entries.items()}
    other_font = replace(item, font="italic" if item.font == "bold" else "bold")
    near = [
        name
        for name in (declared_name(other_font).name, compose(stem(item), ["#"], ""), stem(item))
        if name in known
    ] or difflib.get_close_matches(target.name, known, n=1, cutoff=0.92)
    space = r"\mathbb{R}^{D}" if item.font == "bold" else r"\mathbb{R}"
    hint = say("did-you-mean", name=known[near[0]]) if near else ""
    return item.fault("undeclared", item=item, name=shown, space=space, hint=hint)

"""One factor: a number, a bracket, a fraction or a function, with its superscripts."""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from prml4.proof.core import build
from prml4.proof.core.build import number
from prml4.proof.core.errors import NotationError
from prml4.proof.core.rewriting import fresh
from prml4.proof.core.tree import (
    ONE,
    SCALAR,
    Apply,
    Index,
    Node,
    Number,
    Op,
    Range,
    Reduce,
    size_node,
    walk,
)
from prml4.proof.latex import spellings as sp
from prml4.proof.latex.names import ALWAYS_INDICES, spell, stem
from prml4.proof.latex.syntax import Item, Items, descend, split
from prml4.proof.meaning import (
    binders,
    builtins,
    chain_rule,
    derivatives,
    differentials,
    ellipsis,
    entrywise,
    indices,
    laws,
    limits,
    operands,
    reductions,
    shapes,
    sigma,
    sums,
    unknowns,
)

if TYPE_CHECKING:
    from prml4.proof.meaning.reader import Cursor, Reader

MAX_DIGITS = 1000
_SCIENTIFIC = re.compile(r"\de[-+]?\d")
_THOUSAND = re.compile(r"\d{3}(?!\d)")
_COUNTED = ("binomial", "two-entries")
_BRACKETS = ("(", "[", r"\{")
_BOLD_HEAD = re.compile(r"\s*\\(?:mathbf|boldsymbol|bm)\W*\w+\W*=")


def read_factor(reader: Reader, cursor: Cursor) -> Node:
    start = cursor.position
    try:
        node = _read_factor(reader, cursor)
    except NotationError as error:
        node = unknowns.read_call(reader, cursor, start, error)
    if not cursor.at_mark("!"):
        return node
    mark, taken = cursor.take(), cursor.items[start : cursor.position - 1]
    if cursor.at_mark("!") or (len(taken) > 1 and taken[0].kind != "digit"):
        raise mark.fault("factorial-reach")
    successor = Apply(Op.ADD, (shapes.scalar(node, "argument", mark), number(1)))
    return scripts(reader, Apply(Op.GAMMA, (successor,)), mark)


def _read_factor(reader: Reader, cursor: Cursor) -> Node:
    if word := builtins.take_typed_name(reader, cursor):
        return builtins.read_function(reader, word, cursor)
    if node := derivatives.read_derivative(reader, cursor) or chain_rule.read_call(reader, cursor):
        return node
    item = cursor.take()
    if reader.scope.lenient and differentials.is_upright_d(item) and cursor.at_factor():
        return differentials.read(reader, item, cursor)
    if loose := sums.read_indicator(reader, item, cursor):
        return loose
    if item.is_mark(r"\sum", r"\prod") or (item.text in ("max", "min") and item.sub):
        return reductions.read_reduction(reader, item, cursor)
    if item.is_mark(r"\int"):
        return binders.read_integral(reader, item, cursor)
    if item.kind == "word" and item.text == "lim":
        return limits.read_limit(reader, item, cursor)
    if node := laws.read_moment(reader, item, cursor) or binders.read_dirac(reader, item, cursor):
        return node
    if item.kind == "digit" and (item.font in ("bold", "blackboard") or _is_ones(reader, item)):
        return superscripts(reader, operands.constant_array(reader, item), item.sups, item)
    if item.kind == "digit" or (item.is_mark(".") and _at_digit(cursor)):
        return _number(reader, item, cursor)
    if builtins.is_function(reader, item, cursor.peek()):
        return builtins.read_function(reader, item, cursor)
    if item.kind in ("letter", "word"):
        return sigma.read_bare(reader, item, cursor) or operands.read_name(reader, item, cursor)
    if item.kind == "fence":
        return _fence(reader, item)
    if item.kind == "fraction":
        top, bottom = (reader.expression(part, item) for part in item.parts)
        node = entrywise.divide(reader, top, bottom, item)
    elif item.kind == "binomial":
        node = _binomial(reader, item)
    elif item.kind == "radical":
        node = _radical(reader, item)
    elif item.text == "Vmatrix":
        return _norm(reader, _matrix(reader, item), item)
    elif item.kind == "matrix":
        node = _matrix(reader, item)
    else:
        text = "|" if item.text == "at" else item.text
        raise item.fault("misplaced-mark", mark=text)
    return scripts(reader, node, item)


def _binomial(reader: Reader, item: Item) -> Node:
    """In homework, one array above another is a stack."""
    parts = [reader.expression(part, item) for part in item.parts]
    if reader.scope.lenient and all(part.shape != SCALAR for part in parts):
        return shapes.stack(Op.VSTACK, parts, item)
    return Apply(Op.BINOMIAL, tuple(shapes.scalar(part, "argument", item) for part in parts))


def _is_ones(reader: Reader, item: Item) -> bool:
    """A light 1 with a size or a transpose is the vector of ones."""
    transposed = [spell(sup) for sup in item.sups] in (["T"], [r"\top"])
    return reader.scope.lenient and item.text == "1" and (bool(item.sub) or transposed)


def scripts(reader: Reader, node: Node, item: Item) -> Node:
    """`node` with the scripts that `item` carries. A subscript picks an entry."""
    if item.sub is None:
        return superscripts(reader, node, item.sups, item)
    if spell(item.sub) == "+":
        return superscripts(reader, builtins.applied("relu", node, item), item.sups, item)
    if item.sups and node.shape != SCALAR and not reader.scope.lenient:
        raise item.fault("entry-and-power")
    return scripted_entry(reader, node, indices.read_subscript(reader, item.sub), item.sups, item)


def scripted_entry(
    reader: Reader, whole: Node, position: list[Node], sups: tuple[Items, ...], at: Item
) -> Node:
    """An inverse or a transpose acts on the matrix, and any other power on its entry."""
    if len(position) == 2 and sups and spell(sups[0]) in ("- 1", "T", r"\top"):
        if not reader.loosely("matrix-first", at):
            raise at.fault("entry-and-power")
        way = reader.choose("entry-and-power", at, ["matrix-first"], rivals=["entry-first"])
        if way == "matrix-first":
            whole, sups = superscripts(reader, whole, sups[:1], at), sups[1:]
    return superscripts(reader, shapes.entry(whole, position, at), sups, at)


def superscripts(reader: Reader, node: Node, sups: tuple[Items, ...], at: Item) -> Node:
    for sup in sups:
        node = _superscript(reader, node, sup, at)
    return node


def _superscript(reader: Reader, node: Node, sup: Items, at: Item) -> Node:
    first, last = sup[0], sup[-1]
    if _is_transpose(reader, last, node):
        if len(sup) == 1:
            return build.transpose(node)
        if spell(sup[:-1]) in ("-", "- 1"):
            return build.transpose(shapes.power(node, build.negate(number(1)), at))
    if len(sup) == 1 and first.is_mark(r"\dagger", "+") and first.bare:
        return Apply(Op.PINV, (node,), node.shape[::-1])
    if first.is_mark(r"\circ") and first.bare:
        exponent = shapes.scalar(reader.expression(sup[1:], first), "exponent", first)
        return Apply(Op.POW, (node, exponent), node.shape)
    if first.is_mark("*", r"\prime"):
        raise at.fault("decorated-name", item=at)
    return entrywise.power(reader, node, reader.expression(sup, at), at)


def _is_transpose(reader: Reader, mark: Item, node: Node) -> bool:
    if not mark.bare or mark.accents:
        return False
    if mark.is_mark(r"\top") or (mark.is_letter("T") and mark.font == "roman"):
        return True
    if reader.scope.lenient and _counts_steps(reader, mark, node):
        return False
    if node.shape != SCALAR:
        return mark.is_mark(r"\prime") or (mark.kind == "letter" and mark.text in ("T", "t"))
    if mark.kind != "letter" or mark.text != "T":
        return False
    if mark.font == "italic" and ("T" in reader.scope.entries or "T" in reader.scope.sizes):
        return reader.choose("t-is-symbol", mark, ["transpose", "power"]) == "transpose"
    return True


def _counts_steps(reader: Reader, mark: Item, base: Node) -> bool:
    """Whether it is a t beside a transpose T, or the T of a rate such as (1 - η)ᵀ."""
    if mark.text == "t":
        return any(spell(sup) == "T" for x in descend(reader.context) for sup in x.sups)
    rate = isinstance(base, Apply) and base.op is Op.ADD and base.args[0] == number(1)
    return rate and all(x.shape == SCALAR and not getattr(x, "indices", ()) for x in walk(base))


def _at_digit(cursor: Cursor, ahead: int = 0) -> bool:
    item = cursor.peek(ahead)
    return item is not None and item.kind == "digit" and item.font not in ("bold", "blackboard")


def _number(reader: Reader, first: Item, cursor: Cursor) -> Node:
    before = cursor.items[cursor.position - 2] if cursor.position > 1 else None
    if before and before.kind != "mark" and first.place.text[first.place.offset - 1].isdigit():
        raise first.fault("split-number")
    digits, last = [first.text], first
    while last.bare and (_at_digit(cursor) or (cursor.at_mark(".") and _at_digit(cursor, 1))):
        if not _continues(last, cursor):
            raise cursor.take().fault("numbers-side-by-side")
        last = cursor.take()
        digits.append(last.text)
    if len(digits) > MAX_DIGITS:
        raise first.fault("number-too-large")
    if not re.fullmatch(r"\d*\.?\d+", text := "".join(digits)):
        raise first.fault("not-a-number")
    if "e" not in reader.scope.entries and _SCIENTIFIC.match(last.place.text, last.place.offset):
        raise last.fault("scientific-e")
    value = Fraction(text)
    if last.bare and text.isdigit() and (part := _proper_fraction(cursor.peek())):
        ways = ["mixed-number", "number-times-fraction"]
        if reader.choose("mixed-number", first, ways, key="") == "mixed-number":
            return scripts(reader, number(value + part), cursor.take())
    return scripts(reader, number(value), last)


def _continues(last: Item, cursor: Cursor) -> bool:
    """Digits make one number if nothing is typed between them, or if they group its thousands."""
    following = cursor.peek() or last
    between = last.place.text[last.place.offset + 1 : following.place.offset]
    return not between.strip("{}") or bool(_THOUSAND.match(last.place.text, following.place.offset))


def _proper_fraction(item: Item | None) -> Fraction | None:
    if item is None or item.kind != "fraction" or not item.bare:
        return None
    top, bottom = (spell(part).replace(" ", "") for part in item.parts)
    whole = top.isdigit() and bottom.isdigit() and len(top + bottom) < 9
    return Fraction(int(top), int(bottom)) if whole and int(top) < int(bottom) else None


def inside(item: Item) -> Items:
    """What a pair of brackets holds."""
    if sp.PARTNERS.get(item.text) != item.closer:
        raise item.fault(
            "wrong-closer",
            opener=item.text,
            closer=item.closer,
            partner=sp.PARTNERS.get(item.text, item.text),
        )
    return item.parts[0]


def _fence(reader: Reader, item: Item) -> Node:
    if (
        item.text == "."
        or any(part.is_mark("=") for part in item.sub or ())
        or _has_ends(reader, item)
    ):
        contents = item.parts[0] if item.text == "." else inside(item)
        return binders.evaluated(reader, lambda: reader.expression(contents, item), item)
    contents = inside(item)
    if item.text == "|" and len(contents) == 1 and indices.is_class(contents[0]):
        return scripts(reader, indices.read_class(reader, contents[0]).count, item)
    if item.text == "|" and len(contents) == 1 and contents[0].bare and contents[0].text == "|":
        inner = reader.expression(contents[0].parts[0], item)
        if inner.shape.count(ONE) == 1:  # two bars round a vector, however they are spaced
            return _norm(reader, inner, item)
        return scripts(reader, Apply(Op.ABS, (_between_bars(reader, inner, item),)), item)
    if item.text in "([" and (row := ellipsis.listed(reader, split(contents, ","), across=True)):
        return scripts(reader, row, item)
    parts = [reader.expression(part, item) for part in split(contents, ",")]
    if len(parts) == 2 and (item.text == r"\langle" or _is_inner_product(reader, item, parts)):
        pair = shapes.alike(parts[0], parts[1], "match", item)
        first, second = (n if n.shape[1] == ONE else shapes.call(Op.VEC, n, item) for n in pair)
        item = replace(item, sub=None) if spell(item.sub or ()) == "F" else item
        return scripts(reader, build.times(build.transpose(first), second), item)
    if item.text == r"\langle" or (len(parts) > 1 and item.text not in "(["):
        raise item.fault("unread-brackets")
    numbers = parts[1:] and item.bare and not any(x.kind == "letter" for x in descend(contents))
    column = numbers and reader.choose("font", item, ["row"], fallbacks=["column"]) == "column"
    node = shapes.stack(Op.VSTACK if column else Op.HSTACK, parts, item)
    if item.text == r"\|" or (item.text == "|" and _is_norm(reader, node, item)):
        return _norm(reader, node, item)
    return scripts(reader, _between_bars(reader, node, item) if item.text == "|" else node, item)


def _is_inner_product(reader: Reader, item: Item, parts: list[Node]) -> bool:
    """In homework, (u, v) may be uᵀv, unless it is a point with its target, two blocks of x,
    what a bold letter stands for, or in a norm."""
    written = split(item.parts[0], ",")
    bold = all(any(x.font == "bold" for x in run) for run in written)
    data = any(x.text in "yt" and x.sub for x in written[1])
    arrays = not data and all(part.shape != SCALAR for part in parts)
    if not (reader.scope.lenient and item.text == "(" and arrays):
        return False
    ways = ["inner-product", "side-by-side"]
    blocks = all(len(run) == 1 and run[0].text == "x" for run in written)
    before = item.place.text[: item.place.offset].removesuffix(r"\left").rstrip()
    if blocks or before.endswith("|") or _BOLD_HEAD.fullmatch(before):
        return False
    if not bold:
        return reader.choose("pair", item, ways[1:], fallbacks=ways[:1], key="light") == ways[0]
    if any(x.kind == "letter" and x.text.isupper() for x in reader.context):  # as in X = (u, v)
        ways.reverse()
    return reader.choose("pair", item, ways, key="") == "inner-product"


def _has_ends(reader: Reader, item: Item) -> bool:
    """Whether it is [F]ₐᵇ. An array has an entry there, and a power."""
    both = reader.scope.lenient and item.text == "[" and item.sub and item.sups
    picks = spell(item.sub or ()) in ("+", *ALWAYS_INDICES)
    return bool(both) and not picks and reader.expression(inside(item), item).shape == SCALAR


def _is_norm(reader: Reader, node: Node, item: Item) -> bool:
    """In homework, |w|₂ is a norm and no entry of a number."""
    named = spell(item.sub or ()) in ("1", "2", "F", r"\infty")
    return named and reader.scope.lenient and node.shape != SCALAR


def _between_bars(reader: Reader, node: Node, item: Item) -> Node:
    if node.shape != SCALAR and ONE in node.shape:
        if not reader.loosely("vector-bars", item):
            raise item.fault("vector-bars")
        way = reader.choose("vector-bars", item, ["length"], fallbacks=["entrywise"], key="")
        return shapes.call(Op.NORM if way == "length" else Op.ABS, node, item)
    return shapes.call(Op.ABS if node.shape == SCALAR else Op.DET, node, item)


def _norm(reader: Reader, node: Node, item: Item) -> Node:
    kind = re.sub(r"\\ell_\{(.*)\}", r"\1", spell(item.sub or ()))
    if kind == "1" and node.shape[1] == ONE != node.shape[0]:
        node = build.total(shapes.call(Op.ABS, node, item))
    elif kind == r"\infty" and node.shape[1] == ONE != node.shape[0]:
        index = Index(fresh("i", node))
        size = Apply(Op.ABS, (shapes.entry(node, [index], item),))
        node = Reduce(Op.MAX, index, Range(number(1), size_node(node.shape[0])), size)
    elif kind in ("", "F") or (kind == "2" and ONE in node.shape):
        node = shapes.call(Op.NORM, node, item)
    elif item.sub and item.sub[0].kind == "letter" and _is_weight(reader, item.sub, node):
        weighted = build.times(reader.expression(item.sub, item), node)
        node = shapes.call(Op.SQRT, build.times(build.transpose(node), weighted), item)
    else:
        raise item.fault("unknown-norm")
    return superscripts(reader, node, item.sups, item)


def _is_weight(reader: Reader, sub: Items, column: Node) -> bool:
    """Whether the subscript of a norm is a matrix A, for the root of xᵀAx."""
    if column.shape[1] != ONE or stem(sub[0]) not in reader.scope.entries:
        return False
    return reader.expression(sub, sub[0]).shape == (column.shape[0],) * 2 != SCALAR


def _radical(reader: Reader, item: Item) -> Node:
    node = reader.expression(item.parts[0], item)
    if len(item.parts) == 1:
        return shapes.call(Op.SQRT, node, item)
    degree = reader.expression(item.parts[1], item)
    exponent = shapes.divide(number(1), degree, item)
    if isinstance(degree, Number) and degree.value % 2 == 1 and node.shape == SCALAR:
        size = shapes.power(Apply(Op.ABS, (node,)), exponent, item)
        return build.times(Apply(Op.SIGN, (node,)), size)
    return shapes.power(node, exponent, item)


def _matrix(reader: Reader, item: Item) -> Node:
    grid = [split(row, "&") for row in split(item.parts[0], "\\\\") if row]
    blocks = [cell for row in grid for cell in row]
    single = item.text != "vmatrix" and len(grid) in (1, len(blocks))
    if single and (whole := ellipsis.listed(reader, blocks, across=len(grid) == 1)):
        return whole
    if reader.scope.lenient and (diagonal := ellipsis.drawn_diagonal(reader, grid)):
        return shapes.call(Op.DIAG, diagonal, item)
    counts = item.text == "pmatrix" and [*map(len, grid)] == [1, 1] and _are_counts(blocks)
    if counts and reader.scope.lenient and reader.choose("pair", item, _COUNTED) == "binomial":
        return _binomial(reader, replace(item, parts=tuple(blocks)))
    cells = [[reader.expression(cell, item) for cell in row] for row in grid]
    column = [row[0] for row in cells if not row[1:]]
    padded = len(column) == len(cells) == 2 and column[1] == number(0) and column[0].shape != SCALAR
    if padded and reader.choose("pair", item, ["zero"], fallbacks=["zeros"]) == "zeros":
        cells[1] = [Apply(Op.ZEROS, (), (reader.unknown_size(item), column[0].shape[1]))]
    rows = [shapes.stack(Op.HSTACK, row, item) for row in shapes.lined_up(cells)]
    node = shapes.stack(Op.VSTACK, rows, item) if rows else reader.expression((), item)
    return shapes.call(Op.DET, node, item) if item.text == "vmatrix" else node


def _are_counts(cells: list[Items]) -> bool:
    """As N above m - 1 are."""
    plain = all(x.bare and x.text in "NnMmKkijr012+-" for cell in cells for x in cell)
    return plain and all(cells) and cells[0][0].text in "NnMm"


def is_bracket(item: Item | None) -> bool:
    return item is not None and item.kind == "fence" and item.text in _BRACKETS

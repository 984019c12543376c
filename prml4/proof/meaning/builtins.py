"""The functions that need no definition, such as ln, σ, tr and the Gaussian density."""

from __future__ import annotations

import difflib
from dataclasses import replace
from typing import TYPE_CHECKING

from prml4.proof.core import build
from prml4.proof.core.build import number
from prml4.proof.core.tree import ONE, SCALAR, Apply, Node, Op, Symbol, children
from prml4.proof.core.wording import say
from prml4.proof.latex import spellings as sp
from prml4.proof.latex.names import spell, stem
from prml4.proof.latex.syntax import Item, split
from prml4.proof.meaning import derivatives, ellipsis, factors, functions, shapes, sigma

if TYPE_CHECKING:
    from prml4.proof.meaning.reader import Cursor, Reader


_BY_LETTER = {r"\sigma": "sigmoid", r"\Phi": "probit", r"\Gamma": "gamma"}
_BERNOULLI = ("bern", "bernoulli")
_OF_MATRICES_TOO = {"exp", "ln", "log", "sin", "cos", "tan", "sinh", "cosh"}
_QUOTIENTS = {
    "tan": (Op.SIN, Op.COS), "cot": (Op.COS, Op.SIN), "sec": (None, Op.COS), "csc": (None, Op.SIN),
    "coth": (Op.COSH, Op.SINH), "sech": (None, Op.COSH), "csch": (None, Op.SINH),
}  # fmt: skip


def take_typed_name(reader: Reader, cursor: Cursor) -> Item | None:
    """A function typed without its backslash, as in `exp(a)`, unless its letters are symbols."""
    letters: list[Item] = []
    for item in cursor.items[cursor.position : cursor.position + 10]:
        joined = not letters or item.place.offset == letters[-1].place.offset + 1
        if not (joined and item.is_letter(item.text) and item.font == "italic"):
            break
        letters.append(item)
    name = "".join(item.text for item in letters)
    known = name.lower() in sp.FUNCTIONS or name.lower() in sp.DERIVED_FUNCTIONS
    if not known or not all(item.bare for item in letters[:-1]):
        return None
    scope = reader.scope
    if all(
        _is_declared(reader, x) or x.text in {*scope.sizes, *scope.ranges, "e"} for x in letters
    ):
        if len(name) > 2 and factors.is_bracket(cursor.peek(len(name))):
            raise letters[0].fault("typed-function", name=name)
        return None
    if letters[-1].sub is not None and name != "log":
        return None
    cursor.position += len(letters)
    return replace(letters[-1], kind="word", text=name, place=letters[0].place)


def _is_declared(reader: Reader, item: Item) -> bool:
    names = (reader.scope.entries, reader.scope.functions, reader.locals)
    return any(stem(item) in known for known in names)


def is_function(reader: Reader, item: Item, following: Item | None) -> bool:
    if item.kind == "word":
        derived = item.text.lower() in (*sp.DERIVED_FUNCTIONS, *_BERNOULLI)
        derived &= not _is_declared(reader, item)
        derived &= item.font != "italic" or (following is not None and following.kind != "mark")
        return derived or item.text.lower() in sp.FUNCTIONS
    if not factors.is_bracket(following) or item.sub is not None or item.accents:
        return False
    if item.text == "N" and item.font in ("calligraphic", "blackboard"):
        return True
    declared = stem(item) in reader.scope.entries or stem(item) in reader.scope.functions
    if item.is_letter("N") and item.bare and following and (reader.scope.lenient or not declared):
        return len(split(following.parts[0], r"\mid", ";")) == 2
    if item.text not in _BY_LETTER or item.kind != "letter":
        return False
    if item.text == r"\Gamma" and (declared or item.font == "bold"):
        return False
    if item.font == "bold" and (declared or item.text == r"\Phi"):
        return False
    written = [spell(sup) for sup in item.sups]
    primed = all(mark.is_mark(r"\prime") for sup in item.sups for mark in sup)
    if following and item.font != "bold" and written in ([], ["- 1"]) and item.text != r"\Gamma":
        return not sigma.multiplies(reader, item, following)
    return primed or written == ["- 1"] or (not declared and written[0].isdigit())


def read_function(reader: Reader, item: Item, cursor: Cursor) -> Node:
    if item.text == "erf" and (own := functions.read_call(reader, item, cursor)):
        return own
    name = _BY_LETTER.get(item.text, item.text.lower())
    if item.sub is not None and name == "softmax" and reader.scope.lenient:
        whole = read_function(reader, replace(item, sub=None, sups=()), cursor)
        return factors.scripts(reader, whole, item)
    if item.sub is not None and name != "log":
        raise item.fault("function-subscript", name=name)
    if name == "exp" and reader.scope.lenient and len(item.sups) == 1 and not cursor.at_factor():
        return shapes.call(Op.EXP, reader.expression(item.sups[0], item), item)  # as if it were e
    bracket = cursor.take() if factors.is_bracket(cursor.peek()) else None
    if name in ("n", "max", "min", *_BERNOULLI):
        if bracket is None or item.sups:
            raise item.fault("arguments-missing")
        return factors.scripts(reader, _several_arguments(reader, name, bracket), bracket)
    if bracket and bracket.sups and name in ("ln", "log") and _holds_power(reader, bracket):
        bracket, cursor.position = None, cursor.position - 1
    if bracket is None:
        argument = _bare_argument(reader, name, cursor)
    else:
        contents = factors.inside(bracket)
        column = ellipsis.listed(reader, split(contents, ","), across=False)
        shifted = name == "softmax" and any(x.text in ("c", "C", "max") for x in contents)
        argument = column or reader.expression(contents, bracket, spreads=shifted)
        if name == "diag" and reader.scope.lenient:
            argument = ellipsis.over_its_index(reader, argument, bracket)
    if name in _OF_MATRICES_TOO:
        note_matrix_function(reader, argument, item)
    primes = sum(mark.is_mark(r"\prime") for sup in item.sups for mark in sup)
    if primes and primes == sum(map(len, item.sups)):
        variable = Symbol(r"\vartheta")
        node = derivatives.prime(applied(name, variable, item), variable, argument, primes, item)
        scaled = isinstance(argument, Apply) and argument.op is Op.MUL and reader.scope.lenient
        if scaled and reader.choose("prime-of", item, ["outer"], rivals=["whole"]) == "whole":
            node = build.times(children(argument)[0], node)
    elif [spell(sup) for sup in item.sups] == ["- 1"]:
        node = _inverse(reader, name, argument, item)
    else:
        node = applied(name, argument, item)
        if item.sub is not None and spell(item.sub) != "e":
            base = shapes.call(Op.LN, reader.expression(item.sub, item), item)
            node = shapes.divide(node, base, item)
        node = factors.superscripts(reader, node, item.sups, item)
    return factors.scripts(reader, node, bracket) if bracket else node


def _holds_power(reader: Reader, bracket: Item) -> bool:
    """Whether the power in ln(x)^2 is inside the logarithm."""
    if reader.expression(factors.inside(bracket), bracket).shape != SCALAR:
        return False
    return (
        reader.choose("log-power", bracket, ["power-inside", "power-outside"], key="")
        == "power-inside"
    )


def note_matrix_function(reader: Reader, argument: Node, item: Item) -> None:
    if argument.shape[0] == argument.shape[1] != ONE:
        reader.matrix_function = item


def _inverse(reader: Reader, name: str, argument: Node, item: Item) -> Node:
    if name in ("tan", "tanh"):
        return applied(f"arc{name}", argument, item)
    if name != "sigmoid" or (r"\sigma" in reader.scope.entries and not reader.scope.lenient):
        raise item.fault("inverse-function")
    return applied("logit", argument, item)


def applied(name: str, argument: Node, at: Item) -> Node:
    one = number(1) if argument.shape == SCALAR else Apply(Op.ONES, (), argument.shape)
    if name == "logit":
        return shapes.call(Op.LN, build.over(argument, build.minus(one, argument)), at)
    if name == "erfc":
        return build.minus(one, shapes.call(Op.ERF, argument, at))
    if name in _QUOTIENTS:
        top, bottom = (shapes.call(op, argument, at) if op else one for op in _QUOTIENTS[name])
        return build.over(top, bottom)
    if name in ("artanh", "arctanh", "atanh"):
        odds = build.over(Apply(Op.ADD, (one, argument), one.shape), build.minus(one, argument))
        return build.over(shapes.call(Op.LN, odds, at), number(2))
    if name == "softplus":
        raised = shapes.call(Op.EXP, argument, at)
        return shapes.call(Op.LN, Apply(Op.ADD, (one, raised), one.shape), at)
    if name == "relu":
        size = shapes.call(Op.ABS, argument, at)
        return build.over(Apply(Op.ADD, (argument, size), one.shape), number(2))
    if name == "logsumexp":
        if argument.shape[1] != ONE or argument.shape == SCALAR:
            raise at.fault(
                "needs-vector",
                name=name,
                shape=shapes.describe(argument.shape),
                **shapes.blamed(argument),
            )
        return shapes.call(Op.LN, build.total(shapes.call(Op.EXP, argument, at)), at)
    return shapes.call(sp.FUNCTIONS.get(name) or Op(name), argument, at)


def _bare_argument(reader: Reader, name: str, cursor: Cursor) -> Node:
    r"""The argument of `\ln x`. More factors join it in `\ln 2\pi` and `\det AB`."""
    start = cursor.peek() or cursor.take()
    first = reader.signed(cursor, reader.factor) if reader.scope.lenient else reader.factor(cursor)
    found, written = [(first, start)], (name, spell((start,)))

    def joins(item: Item) -> bool:
        ways = ["inside", "outside"]
        return reader.choose("function-reach", item, ways, key=written, name=name) == "inside"

    while cursor.at_factor() and (item := cursor.peek()) is not None:
        bell = reader.scope.lenient and item.text == "exp" and start.kind == "fraction"
        if (item.kind in ("word", "mark") and not bell) or derivatives.starts_derivative(
            reader, cursor
        ):
            break
        matrices = name in ("tr", "trace", "det") and found[-1][0].shape != SCALAR
        coefficient = start.kind == "digit" and item.kind == "letter" and item.font != "bold"
        if not (matrices or coefficient or joins(item)):
            break
        found.append((reader.factor(cursor), item))
    node = shapes.product(found)
    if cursor.at_mark("/") and (after := cursor.peek(1)) and after.kind != "word" and joins(after):
        return reader.quotient(node, cursor.take_mark(), cursor)
    return node


def _several_arguments(reader: Reader, name: str, bracket: Item) -> Node:
    parts = [
        reader.expression(p, bracket) for p in split(factors.inside(bracket), ",", ";", r"\mid")
    ]
    if name in _BERNOULLI:  # PRML (2.2)
        if len(parts) != 2:
            raise bracket.fault("two-arguments", name=name)
        x, mu = (shapes.scalar(part, "argument", bracket) for part in parts)
        other = build.minus(number(1), mu), build.minus(number(1), x)
        return build.times(Apply(Op.POW, (mu, x)), Apply(Op.POW, other))
    if name != "n":
        if len(parts) < 2:
            raise bracket.fault("two-arguments", name=name)
        node = shapes.scalar(parts[0], "argument", bracket)
        for part in parts[1:]:
            node = Apply(Op(name), (node, shapes.scalar(part, "argument", bracket)))
        return node
    if len(parts) != 3 or parts[0].shape[1] != ONE:
        raise bracket.fault("density-arguments")
    if reader.scope.lenient and parts[2] == Symbol(r"\sigma"):
        way = reader.choose("font", bracket, ["variance", "deviation"], key="spread")
        parts[2] = build.times(parts[2], parts[2]) if way == "deviation" else parts[2]
    point, mean = shapes.alike(parts[0], parts[1], "match", bracket)
    wanted = Apply(Op.IDENTITY, (), (point.shape[0], point.shape[0]))
    shapes.alike(parts[2], wanted, "match", bracket)
    return Apply(Op.NORMAL, (point, mean, parts[2]))


def unknown_word(item: Item, applied: bool) -> Exception:
    if item.text in sp.CONSTANT_WORDS:
        return item.fault("misplaced-const")
    if item.text in ("arg", "argmax", "argmin"):
        return item.fault("lone-optimum")
    near = difflib.get_close_matches(item.text[:40], sp.FUNCTIONS, n=1)
    hint = say("did-you-mean", name=near[0]) if near and applied else ""
    return item.fault("unknown-word", item=item, name=item.text[:40], hint=hint)

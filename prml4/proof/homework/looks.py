"""What the look of a formula says about its symbols: bold type, transposes, norms and calls."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from prml4.proof.latex.names import declared_name, is_index, spell, stem
from prml4.proof.latex.syntax import Item, Items, split
from prml4.proof.latex.written import Side
from prml4.proof.meaning.applications import WEIGHTS, holds_itself
from prml4.proof.meaning.operands import ITERATES

LIGHT = "light"  # the font of a letter that is known not to stand for its bold twin
INDICATORS = ("1", "I", r"\delta", r"\sum", r"\prod")  # what can have a condition on it
_TRANSPOSES = ("T", r"\top", "- T", r"- \top")
_USUALLY_MATRICES = {*"ABHRSUVWX", r"\Sigma", r"\Lambda", r"\Phi", r"\Theta", r"\Omega"}
_BIAS = re.compile(r"([a-z] (, )?)?0")
_COUNTS = {*"NMKD"}
_STANDARD = {"p", "P", "q", "N", "O", "o", r"\sigma", r"\Phi", r"\Gamma", r"\delta", r"\pi", "d"}


class Kind(IntEnum):
    SCALAR = 0
    VECTOR = 1
    MATRIX = 2
    ROW = 3


Kin = tuple[str, bool, str]
"""Symbols that are taken to be of one kind: a letter, whether it is bold, and how it is indexed."""


@lru_cache(maxsize=4096)
def kin(item: Item) -> Kin:
    r"""`\hat{w}` and `w_{ML}` go with `w`, and `m_1` with `m_k`. A bias `w_{k0}` stands alone."""
    sub = spell(item.sub or ())
    indexed = "#" * (
        1 if sub.isdigit() else 2 * on_diagonal(item) or len(declared_name(item).slots)
    )
    return item.text, item.font == "bold", "0" if _BIAS.fullmatch(sub) else indexed


def on_diagonal(item: Item) -> bool:
    sub = item.sub or ()
    return len(sub) == 2 and is_index(sub[0]) and sub[0].text == sub[1].text


def runs(items: Items) -> Iterator[Items]:
    """`items`, every run inside it that is no subscript, and the y_n of a condition."""
    yield items
    for item in items:
        for inner in (*item.parts, *item.sups):
            if spell(inner) not in _TRANSPOSES:
                yield from runs(inner)
        if item.sub and item.is_mark(r"\nabla", r"\partial"):
            yield from runs(item.sub)
        elif item.text in INDICATORS and any(x.is_mark("=") for x in item.sub or ()):
            yield from ((x,) for x in item.sub or () if x.kind == "letter" and x.sub)


def pairs(sides: Sequence[Side]) -> list[tuple[Item, Item | None]]:
    """Each item with the one after it."""
    every = (run for side in sides for run in runs(side.items))
    return [pair for run in every for pair in zip(run, (*run[1:], None), strict=False)]


def neighbours(sides: Iterable[Items]) -> list[tuple[Item, Item]]:
    """Each two items that stand side by side."""
    return [pair for side in sides for run in runs(side) for pair in pairwise(run)]


def letters(items: Items) -> Iterator[Item]:
    """The letters that may be symbols."""
    for run in runs(items):
        for item, after in zip(run, (*run[1:], None), strict=False):
            mean = item.text == "E" and item.bare and after and after.text == "["
            if item.kind == "letter" and item.font != "blackboard" and not mean:
                yield item


def letter_names(*sides: Items) -> set[str]:
    return {declared_name(item).name for side in sides for item in letters(side)}


def calls(items: Items) -> Iterator[tuple[Item, Item]]:
    """Each letter that stands before a bracket, with the bracket."""
    for run in runs(items):
        for item, after in pairwise(run):
            if _is_applied(item, after):
                yield item, after


def _is_applied(item: Item, after: Item) -> bool:
    bracket = item.kind == "letter" and after.kind == "fence" and after.text == "("
    return bracket and not holds_itself(item, after)


def is_call(item: Item, bracket: Item) -> bool:
    """Nobody brackets a single factor, or a list, to multiply by it."""
    held = bracket.parts[0]
    listed = any(x.is_mark(",", ";", r"\mid") for x in held) and not bracket.sups
    single = len(held) == 1 and held[0].kind == "letter" and not is_transposed(held[0])
    standard = item.text in _STANDARD and item.sub is None and item.font != "bold"
    standard &= item.text != r"\sigma" or not item.accents
    standard &= not (item.text == r"\pi" and len(held) == 1 and held[0].text == "x")
    powered = any(spell(sup) in (*_TRANSPOSES, "- 1") for sup in item.sups)
    weights = item.is_letter(*WEIGHTS) and len(held) == 3
    listed &= not (weights and held[0].font == held[2].font == "bold")  # α(u, v) is α uᵀv
    single |= item.is_letter("f") and item.bare and any(x.text == "w" for x in held)  # f(wᵀx + b)
    return (listed or (single and not bracket.sups)) and not standard and not powered


def without_arguments(items: Items, functions: set[str]) -> Items:
    """`E(w)` as `E`, which has the same shape."""
    kept: list[Item] = []
    for before, item in zip((None, *items), items, strict=False):
        if before and _is_applied(before, item) and stem(before) in functions:
            if before.sub and spell(item.parts[0]) == "X":  # h_θ(X) has the shape of Xθ
                kept[-1] = replace(item, parts=(item.parts[0] + before.sub,))
            else:
                kept[-1] = replace(kept[-1], sups=kept[-1].sups + item.sups)
            continue
        parts, sups = (
            tuple(without_arguments(run, functions) for run in group)
            for group in (item.parts, item.sups)
        )
        kept.append(replace(item, parts=parts, sups=sups))
    return tuple(kept)


def in_bold(items: Items, kins: set[Kin]) -> Items:
    """`items`, with these light letters read as the bold ones that they stand for."""
    return tuple(
        replace(
            item,
            font="bold" if _may_be_bold(item) and kin(item) in kins else item.font,
            parts=tuple(in_bold(run, kins) for run in item.parts),
            sups=tuple(run if spell(run) == "T" else in_bold(run, kins) for run in item.sups),
            sub=in_bold(item.sub, kins) if item.sub and item.kind != "letter" else item.sub,
        )
        for item in items
    )


def _may_be_bold(item: Item) -> bool:
    return item.kind == "letter" and item.font != LIGHT


def is_transposed(item: Item) -> bool:
    return any(spell(sup) in _TRANSPOSES for sup in item.sups)


def _array(item: Item) -> Kind:
    return Kind.MATRIX if item.text.lstrip("\\")[0].isupper() else Kind.VECTOR


def _is_capital(item: Item) -> bool:
    plain = item.kind == "letter" and item.font == "italic" and item.text not in _COUNTS
    return plain and _array(item) is Kind.MATRIX and len(declared_name(item).slots) < 2


def _is_sample(item: Item) -> bool:
    """Whether this is a draw of a random variable, as X_i is."""
    return item.text in ("X", "Y", "Z") and kin(item)[2] == "#"


def marked(sides: Iterable[Items]) -> dict[Kin, Kind]:
    """The symbols that are plainly arrays: they are bold, transposed, or all of a norm."""
    found: dict[Kin, Kind] = {}
    for run in (run for side in sides for run in runs(side)):
        for item in run:
            if item.text == r"\|" and item.kind == "fence" and len(item.parts[0]) == 1:
                item = replace(item.parts[0][0], sups=((Item("mark", "T", item.place),),))
            entry = kin(item)[2].count("#") > 1 and _array(item) is Kind.VECTOR
            if item.kind == "letter" and (
                (item.font == "bold" and not entry) or is_transposed(item)
            ):
                found[kin(item)] = _array(item)
    return found


def dotted(sides: Sequence[Items]) -> set[Kin]:
    """Each y of an x^T y: a letter from u to z, or a mean, is no number in that place."""
    pairs = neighbours(sides)
    return {kin(y) for x, y in pairs if is_transposed(x) and _is_column(y)} | _weights(pairs)


def _weights(pairs: Sequence[tuple[Item, Item]]) -> set[Kin]:
    """Nor is the β of Xβ, beside Xᵀ."""
    designs = {kin(x) for x, _ in pairs if x.text == "X" and not x.sub and is_transposed(x)}
    after = [y for x, y in pairs if kin(x) in designs and not is_transposed(x)]
    rows = {kin(y) for y in after if is_transposed(y)}
    named = {kin(y) for y in after if y.is_letter("w", r"\theta", r"\beta") and not kin(y)[2]}
    return named - rows


def _is_column(item: Item) -> bool:
    mean = item.is_letter(r"\mu") and not item.sups
    return mean or (item.is_letter(*"uvwxyz") and item.bare)


def in_forms(sides: Iterable[Items]) -> set[Kin]:
    """Each A of an x^T A y, or beside an I, or inverted, and the D of U D V^T. Nobody puts a
    number there, but for a Σ⁻¹ or the like in a section with no transpose."""
    every = [run for side in sides for run in runs(side)]
    triples = [triple for run in every for triple in zip(run, run[1:], run[2:], strict=False)]
    found = [a for x, a, y in triples if is_transposed(x) and y.kind != "mark"]
    middle = {kin(a) for x, a, y in triples if a.is_letter("D") and {x.text, y.text} <= {*"UVPQ"}}
    flips = any(is_transposed(x) for run in every for x in run)
    inverted = (x for run in every for x in run if [*map(spell, x.sups)] == ["- 1"])
    found += [x for x in inverted if (flips and x.text not in "CKTZ") or x.is_letter(*"ABHWX")]
    for terms in (split(run, "+", "-") for run in every):
        if any(term and term[-1].is_letter("I") and term[-1].bare for term in terms):
            found += [term[0] for term in terms if len(term) == 1 and term[0].text != "I"]
    return middle | {kin(x) for x in found if _is_capital(x) or x.is_letter("K", "M")}


def rows(sides: Sequence[Items], kinds: dict[Kin, Kind]) -> set[Kin]:
    """The vectors that stand as rows more than once, as in xW, xw and (x - μ)Σ⁻¹, and never
    where a column would."""

    def vectors(item: Item) -> set[Kin]:
        terms = split(item.parts[0], "+", "-") if item.text == "(" else [(item,)]
        lone = (term[0] for term in terms if len(term) == 1 and term[0].kind == "letter")
        return {kin(x) for x in lone if kinds.get(kin(x)) is Kind.VECTOR}

    leading: list[set[Kin]] = []
    columns: set[Kin] = set()
    for first, second in neighbours(sides):
        if kinds.get(kin(second)) is Kind.MATRIX:
            if is_transposed(first) and not is_transposed(second):
                columns |= vectors(first)
            elif not is_transposed(first):
                leading.append(vectors(first))
        elif kinds.get(kin(first)) is Kind.MATRIX and not is_transposed(second):
            columns |= vectors(second)
        elif first.text in "xX" and second.text in ITERATES and second.text != "b":
            if is_transposed(first):  # as in xᵀw
                columns |= vectors(first)
            else:  # as in xw and Xwᵀ
                leading.append(vectors(first) | (vectors(second) if second.sups else set()))
        elif first.text in ITERATES and second.text == "x" and is_transposed(first):
            columns |= vectors(first) | vectors(second)
    found = [names for names in leading if names and names.isdisjoint(columns)]
    return set().union(*found) if found[1:] else set()


def _is_inner_product(term: Items) -> bool:
    vectors = all(x.kind == "letter" and _array(x) is Kind.VECTOR for x in term)
    return len(term) == 2 and vectors and is_transposed(term[0]) and not term[1].sups


def _are_variates(sides: Sequence[Items]) -> bool:
    """Whether the only capitals are X, Y and Z, and a bracket is squared, as in (Y - Ŷ)²."""
    items = [x for side in sides for run in runs(side) for x in run]
    squared = any(x.text == "(" and [*map(spell, x.sups)] == ["2"] for x in items)
    plain = not any(is_transposed(x) or x.text in (r"\|", "det", "tr") for x in items)
    plain &= not any(x.text in ("w", r"\theta", r"\beta") for x in items)
    return squared and plain and {x.text for x in items if _is_capital(x)} <= {*"XYZE"}


def _lists(bracket: Item, wholes: set[str]) -> bool:
    """Whether it lists the entries of a vector x, and not the points of a matrix X."""
    letter = bracket.parts[0][0].text
    return letter in wholes and letter.islower() and letter.upper() not in wholes


def suggested(sides: Sequence[Items], sure: dict[Kin, Kind]) -> dict[Kin, Kind]:
    """The most general kinds that the other symbols' places suggest."""
    found: dict[Kin, Kind] = {}
    wholes = {side[0].text for side in sides if len(side) == 1 and side[0].bare}
    picked = {x.text for side in sides for x in letters(side) if kin(x)[2] == "#"} - {"x", "y", "t"}
    if any(x.is_mark(r"\nabla") for side in sides for x in side):
        picked |= {"w", r"\theta", r"\beta"}

    def array(run: Items) -> None:
        """Each term of `run` is an array. If nothing in it says which factor, the last."""
        terms = split(run, "+", "-")
        number = any(_is_inner_product(term) for term in terms)
        for term in terms:  # but beside wᵀx, as in ‖wᵀx - y‖, all are numbers
            factors = [x for x in term if x.kind == "letter" or x.text in ("(", "[")]
            open_row = bool(factors) and is_transposed(factors[0]) and len(factors) > 1
            if factors and (open_row or not (number or any(kin(x) in sure for x in letters(term)))):
                last(factors[-1])

    def last(item: Item) -> None:
        if item.kind == "fence":
            array(item.parts[0])
        elif item.kind == "letter" and item.text not in _COUNTS:
            found.setdefault(kin(item), _array(item))

    for run in (run for side in sides for run in runs(side)):
        row = False  # whether the factors so far await a column
        for item, after in zip(run, (*run[1:], None), strict=False):
            usual = _is_capital(item) and item.text in _USUALLY_MATRICES
            usual &= not _is_sample(item)
            if usual and not (after and item.text == r"\Phi" and after.text == "("):
                found.setdefault(kin(item), Kind.MATRIX)
            if after and all(_is_capital(x) and not _is_sample(x) for x in (item, after)):
                found |= {kin(item): Kind.MATRIX, kin(after): Kind.MATRIX}
            if after and item.is_letter("W") and after.is_letter(*"xh") and after.bare:
                array(run)  # a layer, Wx + b
            if after and after.is_mark(r"\cdot"):  # beside w_j or ∇, w · x is an inner product
                pair = item, *run[run.index(after) + 1 :][:1]
                weights = any(x.text in picked and x.bare for x in pair)
                if weights and any(x.text == "x" or _is_sample(x) for x in pair):
                    found |= {kin(x): Kind.VECTOR for x in pair}
            if after and item.text.lower() in ("det", "tr", "trace"):
                inside = (x for x in letters((after,)) if _is_capital(x) or x.is_letter("K"))
                found |= {kin(x): Kind.MATRIX for x in inside}
            if item.text == "|" and item.parts and spell(item.parts[0][:2]) == r"2 \pi":
                found |= {kin(x): Kind.MATRIX for x in item.parts[0][2:] if x.text.isupper()}
            if item.kind == "fence" and spell(item.parts[0][1:2]) == "," and _lists(item, wholes):
                continue
            if item.kind == "fence" and (item.text == r"\|" or is_transposed(item)):
                array(item.parts[0])
            matrix = item.kind == "letter" and _array(item) is Kind.MATRIX
            inverse = any(spell(sup) == "- 1" for sup in item.sups)
            between = after and kin(after) in sure and kin(item) not in sure and not matrix
            if (
                row
                and not (inverse or between)
                and (item.kind == "letter" or item.text in ("(", "["))
            ):
                last(item)
            row = is_transposed(item) or (row and (matrix or inverse))
    if not sure and _are_variates(sides):
        found = {k: kind for k, kind in found.items() if k[0] not in ("X", "Y", "Z")}
    found |= dict.fromkeys(_weights(neighbours(sides)) - found.keys(), Kind.VECTOR)
    found |= dict.fromkeys(in_forms(sides) - found.keys(), Kind.MATRIX)
    points = {x: declared_name(x).slots for side in sides for x in letters(side) if x.text == "x"}
    firsts, seconds = ({slots[i] for slots in points.values() if slots[1:]} for i in (0, 1))
    singles = {slots[0] for slots in points.values() if len(slots) == 1}
    if singles and singles <= firsts - seconds:  # beside x_{nj}, x_n is the vector of them
        found |= {kin(x): Kind.VECTOR for x, slots in points.items() if len(slots) == 1}
    return found | sure


def is_defined_function(item: Item, bracket: Item) -> bool:
    """Whether a left side that is just these two names a function, as `g(a + b)` does not."""
    names = all(len(run) == 1 for run in split(bracket.parts[0], ",", ";")) if bracket.parts else 0
    return item.kind == "letter" and bracket.text == "(" and bool(names) and is_call(item, bracket)

"""Class labels: the values that they take, and what is named after them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from prml4.proof.core.families import fill
from prml4.proof.core.tree import SCALAR
from prml4.proof.homework import looks
from prml4.proof.homework.names import Target
from prml4.proof.latex.names import declared_name, is_index, spell
from prml4.proof.latex.syntax import Item, Items, descend, rebuilt
from prml4.proof.latex.written import Side
from prml4.proof.meaning.events import letter_of
from prml4.proof.meaning.indices import is_class
from prml4.proof.meaning.scope import Variable

_PAIRS = ({"0", "1"}, {"-1", "1"})


def mark_codes(sides: Sequence[Side]) -> None:
    """Outside a probability, `y_i = C_k` and `y_i = k` say that entry k of a one-hot code is 1."""
    heads = {declared_name(side.items[0]).name for side in sides if len(side.items) == 1}
    letters = (x for side in sides for x in looks.letters(side.items) if not x.accents)
    pairs = (x for x in letters if len(declared_name(x).slots) == 2)
    own = {x.text: x for x in pairs if declared_name(x).name not in heads}

    def marked(items: Items) -> Items:
        for i, (label, sign, value) in enumerate(zip(items, items[1:], items[2:4], strict=False)):
            index = (value.sub or ()) if is_class(value) else (value,)
            named = label.text in "ytg" and len(declared_name(label).slots) == 1 == len(index)
            if named and sign.is_mark("=") and is_index(index[0]) and not items[i + 3 :]:
                code = replace(label, font="italic", accents=(*label.accents, r"\check"))
                code = code if label.accents else own.get(label.text, code)
                code = replace(code, sub=(*(label.sub or ()), *index), sups=(), place=label.place)
                return (*items[:i], code, sign, Item("digit", "1", value.place))
        return items

    def within(items: Items) -> Items:
        result = []
        for before, item in zip((*items[:1], *items), items, strict=False):
            parts, sups = (tuple(map(within, runs)) for runs in (item.parts, item.sups))
            parts = tuple(map(marked, parts)) if before.text in looks.INDICATORS else parts
            sub = marked(item.sub) if item.sub and item.text in looks.INDICATORS else item.sub
            result.append(replace(item, parts=parts, sups=sups, sub=sub))
        return tuple(result)

    for side in sides:
        if any(item.is_mark("=") for item in descend(side.items)):
            side.items = within(side.items)


def mark_indicators(sides: Sequence[Side], text: str) -> None:
    """An I_{nk} whose indices are summed to different ends is no entry of the identity."""
    every = [x for side in sides for x in descend(side.items) if x.sub]
    ends: dict[str, set[str]] = {}
    for total in (x for x in every if x.is_mark(r"\sum", r"\prod") and x.sups):
        ends.setdefault(spell((total.sub or ())[:1]), set()).add(spell(total.sups[0]))
    pairs = (declared_name(x).slots for x in every if x.text == "I")
    spans = ([ends[i] for i in pair] for pair in pairs if len(pair) == 2 and {*pair} <= {*ends})

    def marked(item: Item) -> Item:
        coded = item.text == "I" and len(declared_name(item).slots) == 2
        return replace(item, text="y", font="italic", accents=(r"\check",)) if coded else item

    if any(a.isdisjoint(b) for a, b in spans) and not re.search("identity|单位矩?阵", text):
        for side in sides:
            side.items = rebuilt(side.items, marked)


def _inner(sides: Sequence[Side]) -> str:
    """All that stands inside a bracket or in a subscript."""
    inner = (x for side in sides for x in descend(side.items))
    return " ; ".join(spell(run) for x in inner for run in (*x.parts, x.sub or ()))


def _compared(sides: Sequence[Side], letter: str) -> set[str]:
    found = re.findall(rf"(?<![\w{{]){letter}_{{[a-z]}} = (?:\+ )?(- 1|\w)", _inner(sides))
    return {value.replace(" ", "") for value in found}


def ranges(variables: dict[str, Variable], sides: Sequence[Side], formulas: str) -> Iterator[str]:
    """A label that is only ever compared with two numbers has those values."""
    for letter in "yt":
        family = variables.get(name := f"{letter}_{{#}}")
        values = _compared(sides, letter) | set(re.findall(rf"{letter}_{{[a-z]}} = (\d)", formulas))
        picks = any(other.endswith(f"_{{{name}}}") for other in variables)  # as in μ_{y_i}
        other = rf"1 - {letter}_{{[a-z]}}"
        weighs = re.search(rf"\( {other}\) \\mathrm{{l[no]|{{{other}}}{{1 - ", formulas)
        if values <= {"0", "1"} and weighs and (values or picks):
            values = {"0", "1"}
        if family and family.domain.shape == SCALAR and values in _PAIRS:
            yield rf"{fill(name, 'n')} \in \{{{', '.join(sorted(values))}\}}"
            yield from _by_label(letter, sorted(values), set(variables))


def codes(variables: dict[str, Variable], sides: Sequence[Side]) -> Iterator[Variable]:
    """The families that some indicator takes for a one-hot code."""
    for name, family in variables.items():
        pattern = re.escape(name).replace(r"\#,\#", r"\\mathrm\{\w\w\}") + " = 1"
        if name.endswith("_{#,#}") and re.search(pattern, _inner(sides)):
            yield family


def by_code(code: Variable, total: str, names: set[str]) -> Iterator[str]:
    """The weights w_y of a point's class are picked by its code. `total` sums over the classes."""
    label = f"_{{{letter_of(code.name)}_{{#}}}}"
    for name in sorted(name for name in names if name.endswith(label)):
        if (family := f"{name.removesuffix(label)}_{{#}}") in names:
            picked = f"{fill(code.name, code.slots)} {fill(family, code.slots[1:])}"
            yield f"{fill(name, code.slots[:1])} := {total} {picked}"


def _by_label(letter: str, values: list[str], names: set[str]) -> Iterator[str]:
    """With such a label y, the mean μ_y of a point's class is one of the two means."""
    y = f"{letter}_{{n}}"
    for name in sorted(name for name in names if name.endswith(f"_{{{letter}_{{#}}}}")):
        mean = name.partition("_")[0]
        members = [f"{mean}_{{{value}}}" if value[1:] else f"{mean}_{value}" for value in values]
        if f"{mean}_{{#}}" in names or {*members} <= names:
            terms = (f"I({y} = {value}) {m}" for value, m in zip(values, members, strict=True))
            yield f"{fill(name, 'n')} := {' + '.join(terms)}"


def by_number(target: Target, body: Side, text: str) -> Iterator[tuple[Target, Side]]:
    """p(x | y = k) is also that at y = 0 and at y = 1, where the classes count from 0."""
    given = re.search(r"\\mid ([yY]) = ([jkc])\)$", spell(target.items))
    if not (given and target.is_probability and re.search(rf"\b{given[1]}\s*=\s*0", text)):
        return

    def at(items: Items, value: str) -> Items:
        def put(item: Item) -> Item:
            if item.is_letter(given[2]) and item.bare:
                return Item("digit", value, item.place)
            return replace(item, sub=item.sub and rebuilt(item.sub, put))

        return rebuilt(items, put)

    for value in "01" if not any(x.is_mark(r"\sum", r"\prod") for x in descend(body.items)) else "":
        items = at(body.items, value)
        numbered = replace(target, items=at(target.items, value))
        yield numbered, Side(items, (spell(items),), body.place)

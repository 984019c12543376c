"""Whose each name is, and the left sides that a writer can define."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

from prml4.proof.core.errors import NotationError
from prml4.proof.core.rewriting import free_symbols, symbol_of
from prml4.proof.core.tree import Named, Node, Symbol, walk
from prml4.proof.homework import looks
from prml4.proof.latex.hypotheses import Written
from prml4.proof.latex.names import declared_name, spell, stem
from prml4.proof.latex.spellings import FUNCTIONS
from prml4.proof.latex.syntax import Item, Items, descend, in_brackets, rebuilt
from prml4.proof.latex.written import Side, WrittenStep
from prml4.proof.meaning.applications import is_sum
from prml4.proof.meaning.events import letter_of
from prml4.proof.meaning.scope import Scope, Variable
from prml4.proof.meaning.statements import assume
from prml4.proof.meaning.steps import read_side, without_constant
from prml4.proof.meaning.unknowns import is_unknown_call

PROBABILITIES = ("p", "P", "q", "Pr")
_STANDARD = {*FUNCTIONS, "bern", "bernoulli", "argmax", "argmin"} - {"erf"}


@dataclass
class Target:
    r"""A name, or a function with its parameters. In `-\ln p(x) = …` the `logarithm` is `-`.

    It is `known` if it has a definition already, and `defined` once this chain has given it one.
    """

    name: str
    items: Items
    logarithm: str = ""
    known: bool = False
    defined: bool = False

    @property
    def side(self) -> Side:
        """The name without the power in `s^2` or `S^{-1}`."""
        name, *bracket = self.items
        sups = name.sups[: len(name.sups) - len(declared_name(name).sups)]
        return Side((replace(name, sups=sups), *bracket), (), name.place)

    @property
    def is_probability(self) -> bool:
        return len(self.items) == 2 and self.items[0].text in PROBABILITIES

    def take_font_of(self, name: str) -> None:
        """A light letter that is read as the bold one of this name defines that one."""
        bold = replace(self.items[0], font="bold")
        if len(self.items) == 1 and declared_name(bold).name == name:
            self.name, self.items = name, (bold,)

    def may_become(self, now: Node | None, value: Node) -> bool:
        """A number is a value and no definition. Standard functions stay, but printings of PRML
        differ on erf."""
        name = symbol_of(now) if now else None
        if not free_symbols(value) or (name and name in set(walk(value))):
            return False
        if any(is_unknown_call(x) and f"{self.name} (" in x for x in free_symbols(value)):
            return False  # a property of a function, as rank(AB) = rank(BA) is
        if isinstance(name, Symbol | Named) and len(self.items) == 1:
            return name.name not in written_names(value)
        return name is None or isinstance(name, Symbol | Named) or self._is_open

    def is_first_in(self, step: WrittenStep) -> bool:
        """Whether a function's parameter turns up in its chain only with this step."""
        held = self.items[1].parts[0] if self.items[1:] and not self.is_probability else ()
        left, right = ({x.text for x in looks.letters(s.items)} for s in (step.left, step.right))
        return len(held) == 1 and held[0].text in right - left

    def is_observed(self, body: Side) -> bool:
        """In y = Xw + ε, y is data: it does not move as w does."""
        data = len(self.items) == 1 and self.items[0].text in "yYt" and not self.items[0].accents
        letters = {item.text for item in descend(body.items)}
        last = body.items[-2:]
        noisy = r"\epsilon" in letters or (
            [x.text for x in last] == ["+", "e"] and not last[1].sups
        )
        return data and noisy and bool(letters & {"x", "X", r"\phi", r"\Phi"})

    @property
    def _is_open(self) -> bool:
        return self.items[0].text in ("erf", "e", "I", r"\pi", *PROBABILITIES)


def target_of(items: Items) -> Target | None:
    sign = "-" if items and items[0].is_mark("-") else "+"
    rest = items[sign == "-" :]
    if len(rest) > 1 and rest[0].kind == "word" and rest[0].text in ("ln", "log") and rest[0].bare:
        bracketed = len(rest) == 2 and rest[1].text in ("(", "[") and rest[1].bare
        inner = target_of(rest[1].parts[0] if bracketed else rest[1:])
        return replace(inner, logarithm=sign) if inner and not inner.logarithm else None
    if not 1 <= len(items) <= 2 or items[0].kind not in ("letter", "word"):
        return None
    name, *bracket = items
    declared = declared_name(name)
    if declared.sups and (bracket or [*map(spell, declared.sups)] not in _powers(name)):
        return None
    if bracket and (bracket[0].text != "(" or not bracket[0].bare):
        return None
    if name.kind == "word" and name.text.lower() in _STANDARD:
        return None
    chance = bracket and name.text in PROBABILITIES and not is_factor(bracket[0].parts[0])
    function = bracket and (name.kind == "word" or chance)
    if bracket and not (function or looks.is_defined_function(name, bracket[0])):
        return None
    return Target(declared.name, items)


def is_factor(held: Items) -> bool:
    """As the bracket of p(1 + eᶻ) is."""
    return is_sum(held) and not any(
        x.kind == "relation" or x.is_mark(r"\mid", ",", ";") for x in held
    )


def _powers(name: Item) -> list[list[str]]:
    """The powers by which a name is usually defined: a variance, an inverse or a transpose."""
    return [["- 1"], ["T"], [r"\top"], *[["2"]] * (name.text in ("s", r"\sigma"))]


def written_names(*nodes: Node) -> set[str]:
    """Every variable and definition in these nodes, a function without its arguments."""
    found = (n for node in nodes for n in walk(node) if isinstance(n, Symbol | Named))
    return {n.name.partition("(")[0] for n in found}


def _general(head: Items, body: Items) -> tuple[Items, Items]:
    """h(x_i) = g(θᵀx_i) defines h at any x, if nothing else in it has the index."""
    held = head[1].parts[0] if head[1:] else ()
    slots = declared_name(held[0]).slots if held else ()
    if len(slots) != 1 or not held[0].sub or held[0].sups:
        return head, body
    point = spell(held[:1])

    def plain(item: Item) -> Item:
        return replace(item, sub=None) if spell((replace(item, sups=()),)) == point else item

    new = rebuilt(head, plain), rebuilt(body, plain)
    others = (x for x in descend(body) if x.text == held[0].text and plain(x) is x)
    bare = slots[0] not in _letters(new[0] + new[1]) and held[0].text in _letters(body)
    return new if bare and not any(others) else (head, body)


def _letters(items: Items | None) -> list[str]:
    return [item.text for item in descend(items or ())]


def tokens(latex: str) -> set[str]:
    return set(re.findall(r"\\[a-zA-Z]+|[a-zA-Z]", latex))


def is_inferred(entry: object) -> bool:
    return isinstance(entry, Variable) and entry.inferred


@dataclass
class Names:
    firm: set[str] = field(default_factory=set)  # from a hypothesis: not the writer's to change
    ours: set[str] = field(default_factory=set)  # from the exercise, until the writer defines them
    asked: set[str] = field(default_factory=set)  # whose value is the question
    used: set[str] = field(default_factory=set)  # written in some row so far
    unread: dict[str, str] = field(
        default_factory=dict
    )  # given a meaning, in LaTeX, that is not read
    moving: set[tuple[str, str]] = field(default_factory=set)  # each y with an x that moves it
    defined: dict[str, list[str]] = field(default_factory=dict)  # as what, each time
    padded: set[str] = field(default_factory=set)  # vectors with more than their entries 1 to D
    varied: set[str] = field(default_factory=set)  # what something was differentiated by
    found: set[str] = field(default_factory=set)  # solved for since then, and defined as that
    solved: set[str] = field(default_factory=set)  # whose optimum has had its name since then
    estimates: dict[str, str] = field(default_factory=dict)  # those names, with their variables
    shadowed: dict[str, Variable] = field(default_factory=dict)  # as inferred, before a definition

    def letters_behind(self, name: str) -> set[str]:
        """Those of every meaning that it was given, read or not, and of theirs in turn."""
        told = [(x, " ".join(meanings)) for x, meanings in self.defined.items()]
        told += [*self.unread.items(), *self.moving]
        found, waiting = set[str](), [latex for x, latex in told if x == name]
        while waiting:
            new = tokens(waiting.pop()) - found
            found |= new
            waiting += [latex for x, latex in told if letter_of(x) in new]
        return found

    def reused(self, scope: Scope, step: WrittenStep) -> Scope | None:
        """The scope without each definition of a letter that the step uses in another shape."""
        new, before = scope.copy(), scope.entries
        for item in looks.letters(step.left.items + step.right.items):
            if old := self.shadowed.get(declared_name(item).name):
                with suppress(NotationError):
                    now = read_side(Side((replace(item, sups=()),), (), item.place), scope)
                    if now.shape != old.domain.shape:
                        new.entries[old.name] = old
        return new if new.entries != before else None

    def define(self, scope: Scope, target: Target, body: Side) -> Scope:
        """The scope with this definition. A constant that the writer leaves open is zero."""
        place, items = body.place, without_constant(body.items)[0]
        latex = f"{spell(target.items)} := {body.latex}"
        head, items = (
            (target.items, items) if target.is_probability else _general(target.items, items)
        )
        if target.logarithm:
            inner = in_brackets(items, place)
            signed = (Item("mark", target.logarithm, place), inner)
            items = (Item("word", "exp", place), replace(inner, parts=(signed,)))
            latex = rf"{target.logarithm.strip('+')}\ln {latex}"
        if isinstance(old := scope.entries.get(target.name), Variable) and old.inferred:
            self.shadowed[target.name] = old
        scope, sign = scope.copy(), Item("relation", ":=", place)
        if "#" in target.name and not target.is_probability:  # the writer's m_k is our m_1 too
            for name in self.ours & {f"{stem(target.items[0])}_{n}" for n in "012"}:
                scope.entries.pop(name, None)
                scope.entries.pop(f"{name}^2", None)
        overloads = scope.functions.get(target.name, {}) if target.is_probability else {}
        for key, entry in list(overloads.items()):  # the writer's p(x) is our p(x) in bold
            if entry.name in self.ours and _letters(entry.signature) == _letters(
                target.items[1].parts[0]
            ):
                del overloads[key]
        assume(scope, [Written(latex, (*head, sign, *items), place)])
        self.used |= written_names(read_side(Side(target.items, (), place), scope))
        target.defined = True
        self.unread.pop(target.name, None)
        self.ours.discard(target.name)
        self.used.add(target.name)
        return scope

    def observe(self, scope: Scope, target: Target, body: Side) -> Scope:
        """The scope in which this definition holds under an expectation, and nowhere else."""
        defined = self.define(scope, replace(target), body).entries
        new = {
            name: entry for name, entry in defined.items() if scope.entries.get(name) is not entry
        }
        return replace(scope.copy(), observed=scope.observed | new)

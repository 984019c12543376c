"""The hypotheses in force. They are kept as written, and given meaning when a step uses them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from prml4.proof.core.families import CLASS_SIZE
from prml4.proof.core.hypotheses import Domain
from prml4.proof.latex.names import declared_name, is_index, spell
from prml4.proof.latex.syntax import Item, Items, descend, split


@dataclass(frozen=True, eq=False)
class Given:
    """One hypothesis as typed. `order` is its place among all that were ever given."""

    latex: str
    order: int


@dataclass(frozen=True, eq=False)
class Variable:
    """`domain` has no shape yet: that comes from `dimensions`, which may use definitions."""

    name: str
    slots: tuple[str, ...]
    dimensions: tuple[Items, ...]
    domain: Domain
    givens: tuple[Given, ...]
    signature: Items | None = None  # the arguments of an unspecified function, as in p(x)
    implicit: bool = False  # declared only by a condition, such as λ > 0
    inferred: bool = field(default=False, kw_only=True)  # from its use: `domain` has the shape

    def may_vary_with(self, name: str) -> bool:
        """Whether it could have `name` as a parameter that is not written."""
        return False


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    slots: tuple[str, ...]
    body: Items
    givens: tuple[Given, ...]
    signature: Items | None = None  # the parameters of a function


Entry = Variable | Definition


@dataclass(frozen=True, eq=False)
class Condition:
    """A relation that is neither a declaration nor a definition. `about` are the names in it."""

    left: Items
    relation: Item
    right: Items
    given: Given
    only_for: Items = ()  # as in "for n \in C_1"
    about: frozenset[str] = frozenset()
    at_point: bool = False  # a premise, such as a zero gradient: derivatives are taken first
    particular: bool = False  # it speaks of the step's own indices, and not of all their values


@dataclass
class Scope:
    entries: dict[str, Entry] = field(default_factory=dict)
    functions: dict[str, dict[str, Entry]] = field(default_factory=dict)  # by name and signature
    conditions: list[Condition] = field(default_factory=list)
    ranges: dict[str, tuple[Items, Given]] = field(default_factory=dict)  # of index letters
    varying: tuple[Items, Given] | None = None
    sizes: set[str] = field(default_factory=set)
    limits: dict[str, list[Item]] = field(default_factory=dict)  # sums with limits, by index
    count: int = 0
    lenient: bool = False  # the homework manner, which reads loose notation
    laws: dict[str, tuple[Item, Items, Given]] = field(default_factory=dict)  # x ∼ …, by name
    tends: tuple[Items, Items, Given] | None = None  # x → a
    commands: frozenset[str] = frozenset()  # unknown ones, which are read as symbols
    meanings: dict[Condition, Any] = field(default_factory=dict)  # each as last read, in any copy
    observed: dict[str, Entry] = field(default_factory=dict)  # data, in terms of their noise
    independent: bool = False  # whether the words say so of a sample
    apart: tuple[frozenset[str], ...] = ()  # names that one sentence calls independent
    two_moments: bool = False  # whether the laws only stand for their means and variances
    random: frozenset[str] = frozenset()  # what an expectation with no law is taken over
    leaders: dict[str, str] = field(default_factory=dict)  # the index that each other runs like
    compared: frozenset[str] = frozenset()  # the indices of the case that a row is in
    movers: frozenset[str] | None = None  # with unknown slopes: names such as y, and functions f'

    def copy(self) -> Scope:
        return Scope(
            dict(self.entries),
            {name: dict(overloads) for name, overloads in self.functions.items()},
            list(self.conditions),
            dict(self.ranges),
            self.varying,
            set(self.sizes),
            {letter: list(sums) for letter, sums in self.limits.items()},
            self.count,
            self.lenient,
            dict(self.laws),
            self.tends,
            self.commands,
            self.meanings,
            dict(self.observed),
            self.independent,
            self.apart,
            self.two_moments,
            self.random,
            self.leaders,
            self.compared,
            self.movers,
        )

    def state(self) -> list[object]:
        """All that the meaning of a formula depends on, to be compared with an earlier state."""
        return [value for name, value in vars(self.copy()).items() if name != "meanings"]

    def forget(self, name: str) -> None:
        """Drop a name's declaration, and the conditions on it."""
        self.entries.pop(name, None)
        self.laws.pop(name, None)
        self.conditions = [c for c in self.conditions if name not in c.about]

    def notice_sizes(self, items: Items) -> None:
        """A letter used as a size, or as the upper limit of a sum, needs no declaration."""
        for item in descend(items):
            if item.sub and (item.is_mark(r"\sum", r"\prod") or item.text in ("max", "min")):
                self._notice_sum(item, item.sub)
            elif self.lenient and item.is_mark(r"\sum", r"\prod") and item.sups:
                self.add_sizes(tuple(x for x in item.sups[0] if x.is_letter(*"KMNmn")))
            elif item.font == "blackboard":
                ones = item.text == "1" and all(x.kind != "relation" for x in item.sub or ())
                self.add_sizes(*item.sups, (item.sub or ()) if ones else ())
            elif item.sub and item.text == "I":
                self.add_sizes(item.sub if len(item.sub) == 1 or item.sub[0].text.isupper() else ())
            elif item.sub and item.kind == "digit" and item.font == "bold":
                self.add_sizes(item.sub)
            elif item.font == "calligraphic" and item.text == "C" and item.sub:
                self.sizes.add(CLASS_SIZE)

    def _notice_sum(self, item: Item, sub: Items) -> None:
        self.add_sizes(*item.sups)
        if self.lenient and sub[-1].is_letter("C") and sub[-1].sub:
            self.sizes.add(CLASS_SIZE)
        if item.sups:
            known = self.limits.setdefault(sub[0].text, [])
            known += [item] * all(spell((item,)) != spell((other,)) for other in known)
        elif self.lenient and sub[-1].text == r"\{" and r"\dots" in spell(sub[-1:]):
            self.add_sizes(sub[-1].parts[0][-1:])
        elif any(part.is_mark("<", r"\leq", r"\dots") for part in sub):
            last = split(sub, "<", r"\leq", ",")[-1]
            self.add_sizes(tuple(part for part in last if not is_index(part, {*"ijk"})))
        elif not any(part.is_mark(r"\in") for part in sub):
            letters = split(sub, r"\neq")[0]
            self.sizes |= {part.text.upper() for part in letters if is_index(part, {*"klmnd"})}

    def add_sizes(self, *expressions: Items) -> None:
        for items in expressions:
            for item in items:
                if item.kind == "letter" and not is_index(item, set(self.limits)):
                    self.sizes.add(declared_name(item).name)
                self.add_sizes(*item.parts)

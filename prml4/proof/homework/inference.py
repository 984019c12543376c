"""Propose declarations for the symbols that a writer left undeclared.

The look of the formulas gives each symbol a first kind (see `looks`). The reader is then asked
whether the shapes fit, and where they do not, as few kinds as possible are changed. Sizes stay
distinct unless a formula makes them equal. No verdict has any part in this.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import combinations, count, pairwise

from prml4.proof.core.errors import NotationError
from prml4.proof.core.hypotheses import Domain
from prml4.proof.core.tree import ONE, SCALAR, Node, Shape, Size
from prml4.proof.homework import looks
from prml4.proof.homework.looks import Kin, Kind, kin
from prml4.proof.latex.names import declared_name, spell, stem
from prml4.proof.latex.syntax import Item, Items, descend
from prml4.proof.meaning import shapes
from prml4.proof.meaning.choices import Choices, explore
from prml4.proof.meaning.operands import OBJECTIVES, is_label, shape_of
from prml4.proof.meaning.reader import Reader
from prml4.proof.meaning.scope import Scope, Variable
from prml4.proof.meaning.shapes import OPEN

MAX_TRIALS = 80  # readings spent on one chain whose shapes do not fit
_OF_CLASSES = (r"\mu", r"\Sigma", r"\pi", r"\delta", "g")
_WEIGHTS = ("w", r"\theta", r"\beta")
_WHOLES = (r"\theta", r"\beta", "y", "t")  # beside such a vector, θ_j is its entry
Chain = Sequence[Items]
Kinds = dict[Kin, Kind]


@dataclass
class Proposal:
    """`bold` are the light letters that stand for bold ones. `nodes` are the sides as read."""

    variables: dict[str, Variable] = field(default_factory=dict)
    bold: set[Kin] = field(default_factory=set)
    nodes: list[Node] = field(default_factory=list)


def propose(chains: Sequence[Chain], scope: Scope, firm: set[str]) -> Proposal:
    """Declarations under which the sides of each chain have one shape.

    The names in `firm` keep their meaning. Another name in `scope` gives way only if the writer
    plainly uses it for an array.
    """
    return _Inference(chains, scope, firm).run()


class _Inference:
    def __init__(self, chains: Sequence[Chain], scope: Scope, firm: set[str]) -> None:
        self.scope, self.firm, self.chains = scope, firm, chains
        self.sides = [side for chain in chains for side in chain]
        self.sure = looks.marked(self.sides)
        self.kins = [
            list(dict.fromkeys(kin(x) for side in chain for x in looks.letters(side)))
            for chain in chains
        ]
        letters = [(declared_name(x), x) for side in self.sides for x in looks.letters(side)]
        found = {name.name: x for name, x in letters}
        found |= {name.name: x for name, x in letters if scope.sizes.isdisjoint(name.slots)}  # x_i
        self.mentions = dict(sorted(found.items(), key=lambda pair: "#" not in pair[0]))
        self.known = {name: self._shape(item) for name, item in self.mentions.items()}
        raised = any(x.text == "e" and x.sups and not looks.is_transposed(x) for _, x in letters)
        if not raised and any(chain[1:] and spell(chain[0]) == "e" for chain in chains):
            self.known["e"] = None  # it is an error, and no constant
        self.bold = {
            kin(item)
            for item in self.mentions.values()
            for bold in [replace(item, font="bold")]
            if item.font in ("italic", looks.LIGHT)
            if declared_name(bold).name in found or self._shape(bold)
        }
        pairs = looks.neighbours(self.sides)
        self.layers = {
            (kin(w), kin(x)) for w, x in pairs if w.is_letter("W") and x.is_letter(*"xh")
        }
        self.applied = {x.text for x, after in pairs if x.kind == "word" and after.kind == "fence"}
        self.in_forms = looks.in_forms(self.sides)
        fractions = [x for side in self.sides for x in descend(side) if x.kind == "fraction"]
        tops = (x.parts[0] for x in fractions if spell(x.parts[0][:1]) == r"\partial")
        self.losses = {kin(top[1]) for top in tops if len(top) == 2 and top[1].text in OBJECTIVES}
        self.divided = {kin(x.parts[0][0]) for x in fractions if len(x.parts[0]) == 1}  # as S/n
        weighted = any(x.text in ("w", *_WHOLES) for s in self.sides for x in looks.letters(s))
        self.designs = {  # XᵀX is formed of a matrix that is not square
            declared_name(x).name
            for t, x in pairs
            if weighted and x.bare and x.text == t.text in ("X", r"\Phi") and looks.is_transposed(t)
        }
        flipped = {kin(x) for _, x in letters if looks.is_transposed(x)}
        self.points = {k for k in flipped if k[0] in ("x", r"\mu") and k[2] == "#"}  # no entries
        self.trials = 0
        self.tried: dict[object, int] = {}

    def _shape(self, item: Item) -> Shape | None:
        """The shape that the scope gives this very name."""
        reader = Reader(replace(self.scope, lenient=False))
        with suppress(NotationError):
            return reader.read((replace(item, sups=item.sups[: is_label(item)]),)).shape
        return SCALAR if {stem(item), declared_name(item).name} & {*self.scope.functions} else None

    def run(self) -> Proposal:
        kinds = looks.suggested(self.sides, self.sure)
        for letter, bold, indexed in map(kin, self.mentions.values()):
            if bold:
                kinds.setdefault((letter, bold, indexed), Kind.SCALAR)
            if (letter, bold, "#") in kinds and f"{letter}_1" in self.mentions:
                kinds.setdefault((letter, bold, "0"), kinds[letter, bold, "#"])
            kinds.setdefault((letter, bold, "0"), Kind.SCALAR)
        theirs = {kin(x) for name, x in self.mentions.items() if not self.known[name]}
        theirs |= self.bold | {kin(x) for x in self.mentions.values() if self._is_overruled(x)}
        chains = {
            i: self.chains[i] for i, kins in enumerate(self.kins) if theirs & {*kins} or not kins
        }
        proposal, faults = self._read(list(chains.values()), first := kinds)
        for i in chains if faults else ():
            self.trials = 0
            kinds = self._mended(i, kinds, depth=2) or kinds
        if kinds is not first:
            proposal, faults = self._read(list(chains.values()), kinds)
        for other in self._with_rows(first) if faults else ():
            by_rows, left = self._read(list(chains.values()), other)
            if 2 * left < faults:
                proposal, faults = by_rows, left
        self._name_sizes(proposal)
        return proposal

    def _with_rows(self, kinds: Kinds) -> Iterator[Kinds]:
        """For a writer of xW: those vectors as rows, then with the targets and biases, then all."""
        leading = looks.rows(self.sides, kinds)
        vectors = {k for k, kind in kinds.items() if kind is Kind.VECTOR}
        indexed = {"", *(k[2] for k in leading)}
        beside = {k for kins in self.kins for k in kins if k[0] in "ytbzh" and k[2] in indexed}
        weights = (k for kins in self.kins for k in kins if k[0] in _WEIGHTS and not k[2])
        kinds = dict.fromkeys(weights, Kind.VECTOR) | kinds
        for rows in (leading, leading | beside, vectors, vectors | beside) if leading else ():
            yield kinds | dict.fromkeys(rows, Kind.ROW)

    def _is_overruled(self, item: Item) -> bool:
        """Whether the writer plainly uses for an array what we took for a number."""
        return self.known[declared_name(item).name] == SCALAR and kin(item) in self.sure

    def _faults(self, i: int, kinds: Kinds) -> int:
        letters = {letter for letter, _, _ in self.kins[i]}
        bearing = {
            k: kind for k, kind in kinds.items() if k[0] in letters or k[0].lower() in letters
        }
        if (key := (i, frozenset(bearing.items()))) not in self.tried:
            self.trials += 1
            self.tried[key] = self._read([self.chains[i]], bearing)[1]
        return self.tried[key]

    def _mended(self, i: int, kinds: Kinds, depth: int) -> Kinds | None:
        """Kinds under which chain `i` fits better, and no other chain worse."""
        if not (faults := self._faults(i, kinds)):
            return kinds
        for change in self._changes(i, kinds):
            if self.trials > MAX_TRIALS:
                break
            changed: Kinds | None = kinds | change
            if self._faults(i, kinds | change) >= faults:
                continue
            others = [j for j, kins in enumerate(self.kins) if j != i and change.keys() & {*kins}]
            for j in sorted(others, key=lambda j: abs(j - i))[:10]:
                if (
                    changed
                    and (worse := self._faults(j, changed))
                    and worse > self._faults(j, kinds)
                ):
                    changed = self._mended(j, changed, depth - 1) if depth else None
            if changed and (left := self._faults(i, changed)) < faults:
                return (left and self._mended(i, changed, depth)) or changed
        return None

    def _changes(self, i: int, kinds: Kinds) -> Iterator[Kinds]:
        """One symbol, then two. The last factor of a product is the likeliest array."""
        theirs = {
            kin(item)
            for name, item in self.mentions.items()
            if name not in self.firm and (not self.known[name] or kin(item) in self.bold)
        }
        kins = [k for k in reversed(self.kins[i]) if k in theirs and k[0] not in ("d", "I")]
        kins = [k for k in kins if k[0] != "e" or self.known.get("e", SCALAR) is None]
        called = {kin(item) for side in self.chains[i] for item, _ in looks.calls(side)}
        kins = [k for k in kins if k not in self.losses or k in self.sure]
        kins = [k for k in kins if k not in called or k[0] not in ("p", "P")]
        loose = [k for k in kins if not kinds.get(k)]
        capitals = {k for k in kins if k[0].lstrip("\\")[0].isupper()}
        entries = {k for k in kins if k[2] == "#" and k[0] in _WHOLES and kinds.get((*k[:2], ""))}
        arrays = {*self.sure, *looks.dotted(self.sides)}
        layers = {w for w, x in self.layers if kinds.get(x)}
        shrinking = [
            k for k in kins if k not in arrays | self.in_forms | layers and kinds.get(k) != 0
        ]
        yield from ({k: Kind.SCALAR} for k in shrinking if k in self.divided and not self.sure)
        yield from ({k: Kind.VECTOR} for k in loose if k not in capitals | entries)
        yield from ({k: Kind.SCALAR} for k in shrinking)
        columns = [k for k in kins if k in capitals and (k in arrays or k[2] == "#")]
        if any(k[2] == "#" for k in columns):  # as in W^T X_n + W_0
            biases = {k: Kind.SCALAR for k in kins if k[2] == "0" and k not in arrays}
            yield dict.fromkeys(columns, Kind.VECTOR) | biases
        yield from ({k: Kind.MATRIX} for k in loose if k in capitals and k[0] not in "NMKD")
        divides = any(
            x.kind == "fraction" and "T" in spell(x.parts[1]) for s in self.chains[i] for x in s
        )
        wide = {*"NMKD"} | (set() if divides else {*map(light, self.designs)})
        yield from ({k: Kind.VECTOR} for k in kins if k in capitals and k[0] not in wide)
        small = [k for k in loose if k not in capitals | entries]
        yield from (dict.fromkeys(pair, Kind.VECTOR) for pair in combinations(small, 2))
        for k in (
            k for k in kins if k not in capitals and k[0] not in (r"\mu", "y")
        ):  # one odd line makes no matrix of a w
            if all(self._faults(j, kinds) for j, used in enumerate(self.kins) if k in used):
                yield {k: Kind.MATRIX}
        picked = (k for k in kins if k in self.sure and k[2] and k not in self.points | capitals)
        yield from ({k: Kind.SCALAR} for k in picked)

    def _declared(self, kinds: Kinds) -> Proposal:
        """The symbols that have a kind. The others are entries or scalars, as the reader finds."""
        proposal = Proposal(bold={k for k in self.bold if kinds.get(k)})
        for name, item in self.mentions.items():
            kind = kinds.get(kin(item))
            if kin(item) in proposal.bold:  # its bold form may be new too, as with a hat on it
                name = declared_name(item := replace(item, font="bold")).name
            if name not in self.known:
                self.known[name] = self._shape(item)
            kept = self.known[name] and not (kind and self._is_overruled(item))
            counts = name in self.scope.sizes and name.islower()
            if kind is None or name in self.firm or (kind and counts):
                continue
            if item.text == "I" or kept or self._member(item, proposal):
                continue
            own = f"{OPEN}{name if kind is Kind.MATRIX else kin(item)}"
            axes = (1,) if kind is Kind.ROW else range(kind)
            rows, columns = (Size.of(f"{own}{i}") if i in axes else ONE for i in (0, 1))
            square = kind is Kind.MATRIX and item.text in (r"\Sigma", r"\Lambda", "S")
            proposal.variables[name] = _variable(item, (rows, rows if square else columns))
        return proposal

    def _member(self, item: Item, proposal: Proposal) -> bool:
        """Whether this is `m_1`, and there is a family `m_k`."""
        if kin(item)[2] == "0" and self._counts_from_zero(item):
            return {f"{stem(item)}_1", self._family(item)} <= self.mentions.keys()
        numbered = kin(item)[2] == "#" and not declared_name(item).slots
        return numbered and self._family(item) in proposal.variables

    def _picks(self, item: Item) -> bool:
        """Whether its subscript may pick a member, as in m₁, π_K and the logit z_y."""
        script = spell(item.sub or ())
        last = script.isupper() and script in self.scope.sizes
        return script.isdigit() or last or (script == "y" and item.text in tuple("afpz"))

    def _is_named(self, item: Item | None) -> bool:
        """Whether a primed letter is a name, since it starts a row or is a label such as y_i'."""
        if item is None:
            return False
        heads = {spell(chain[0]) for chain in self.chains if chain[1:]}
        defined = any(head.startswith(f"{item.text}_") for head in heads)  # then it is a derivative
        label = item.text in "yt" and item.sub is not None and not defined
        return label or declared_name(item).name in heads or spell((item,)) in heads

    def _counts_from_zero(self, item: Item) -> bool:
        """Whether its letter is one for classes, or a row defines it at k."""
        if item.text in _OF_CLASSES:
            return True
        heads = (spell(chain[0]) for chain in self.chains if chain[1:])
        return item.text not in (*_WHOLES, "w", "x") and f"{stem(item)}_{{k}}" in heads

    def _family(self, item: Item) -> str:
        return declared_name(replace(item, sub=(Item("letter", "k", item.place),))).name

    def _read(self, chains: Sequence[Chain], kinds: Kinds) -> tuple[Proposal, int]:
        """The declarations that these chains call for, and how many shapes still do not fit."""
        proposal, scope, faults = self._declared(kinds), self.scope.copy(), 0
        scope.entries |= proposal.variables

        def read(*sides: Items) -> Node | None:
            nonlocal faults
            for _ in range(100):
                try:
                    return _read_alike(scope, sides)
                except shapes.SizeFound as found:
                    resized = _resized(proposal.variables, found.name, found.size)
                    square = any(_is_square(resized.get(name)) for name in self.designs)
                    if square or any(_has_one_entry_each(x, scope) for x in resized.values()):
                        faults += 1
                        return None
                    proposal.variables = resized
                except NotationError as error:
                    faults += error.text.kind == "shape"
                    item = error.text.fields.get("item")
                    named = error.text.code == "decorated-name" and self._is_named(item)
                    if (
                        not (named or error.text.code == "undeclared")
                        or not item
                        or item.text in self.applied
                    ):
                        return None
                    if self._picks(item):
                        item = self.mentions.get(self._family(item), item)
                    if declared_name(item).name in scope.entries:
                        return None
                    proposal.variables[declared_name(item).name] = _variable(item, SCALAR)
                scope.entries |= proposal.variables
            return None

        for chain in chains:
            sides = [
                looks.in_bold(side, proposal.bold) if proposal.bold else side for side in chain
            ]
            nodes = [(side, node) for side in sides if (node := read(side))]
            proposal.nodes += [node for _, node in nodes]
            for (left, first), (right, second) in pairwise(nodes):
                if first.shape != second.shape:
                    read(left, right)
        return proposal, faults

    def _name_sizes(self, proposal: Proposal) -> None:
        """Give each open size an unused letter, or the one that the writer's Gaussian has."""
        variables = proposal.variables
        for matrix, family, by_rows in data_matrices(variables, self.scope):
            if OPEN in (count_ := str(matrix.domain.shape[not by_rows])):
                variables = _resized(variables, count_, Size.of(min(_limits(family, self.scope))))
        taken = {item.text for side in self.sides for item in descend(side)}
        taken |= {*self.scope.entries, *self.scope.sizes}
        unused = (name for i in count() for name in ([f"D_{{{i}}}"] if i else "DMKPQ"))
        free = variables.keys() - self.scope.limits.keys()  # the k of (2π)ᵏ may be an index too
        stated = [name for name in dimensions(self.sides) if name in free][:1]
        for square in (True, False):
            for name in list(variables):
                for axis in (0, 1):
                    shape = variables[name].domain.shape if name in variables else SCALAR
                    unnamed = sorted(x for x in shape[axis].names if OPEN in x)
                    for size in unnamed if shape[0] == shape[1] or not square else ():
                        letter = (
                            stated.pop() if stated else next(x for x in unused if x not in taken)
                        )
                        variables.pop(letter, None)
                        variables = _resized(variables, size, Size.of(letter))
        proposal.variables = variables


def data_matrices(
    variables: dict[str, Variable], scope: Scope
) -> Iterator[tuple[Variable, Variable, bool]]:
    """Each X, Φ or T whose shape says that it holds the x_n, φ_n or t_n, and whether as rows."""
    plain = {light(name): variable for name, variable in variables.items()}
    declared = {light(n): e for n, e in scope.entries.items() if isinstance(e, Variable)}
    for whole, part in (("X", "x_{#}"), (r"\Phi", r"\phi_{#}"), ("T", "t_{#}")):
        marked = (
            plain.get(rf"\{accent}{{x}}_{{#}}") for accent in ("tilde", "hat") if whole == "X"
        )
        matrix = plain.get(whole) or declared.get(whole)
        family = plain.get(part) or declared.get(part) or next(filter(None, marked), None)
        limits = _limits(family, scope) if family else set()
        if matrix and family and len(limits) == 1 and min(limits).isalpha():
            (rows, columns), (length, width) = (
                shape_of(Reader(scope), x) for x in (matrix, family)
            )
            if width == ONE != length and rows != columns and length in (rows, columns):
                yield matrix, family, length == columns


def _limits(family: Variable, scope: Scope) -> set[str]:
    """Where the sums over a family's index end."""
    written = {spell(item.sups[0]) for item in scope.limits.get(family.slots[0], ())}
    return written or ({"N"} if family.slots[0] == "n" else set())


def light(name: str) -> str:
    return re.sub(r"\\(?:mathbf|boldsymbol)\{(.*?)\}", r"\1", name)


def _read_alike(scope: Scope, sides: Sequence[Items]) -> Node:
    """The first reading in which the sides have one shape."""
    at = sides[0][0]

    def read(choices: Choices) -> Node:
        reader = Reader(scope, choices, tuple(item for side in sides for item in side))
        reader.sign, reader.shapes_only = "+", True

        def both() -> Node:
            nodes = [reader.expression(side, at) for side in sides]
            return shapes.alike(nodes[0], nodes[-1], "compare", at)[0]

        return reader.settle(both)

    return next(node for _, node in explore(read) if not isinstance(node, NotationError))


def dimensions(sides: Sequence[Items]) -> Iterator[str]:
    r"""The D of `(2\pi)^{D/2}`, or of `\frac{D}{2}\ln 2\pi`."""
    for run in (run for side in sides for run in looks.runs(side)):
        for i, item in enumerate(run):
            if item.kind == "fence" and spell(item.parts[0]) == r"2 \pi" and item.sups:
                yield from (x.text for x in looks.letters(item.sups[0]) if x.bare)
            elif item.kind == "fence" and r"2 \pi" in spell(item.parts[0]) and item.sups:
                yield from (x.text for x in looks.letters(item.sups[0]) if x.is_letter(*"DdM"))
            elif item.text in ("ln", "log") and i and r"2 \pi" in spell(run[i + 1 : i + 3]):
                yield from (x.text for x in looks.letters(run[i - 1 : i]) if x.bare)


def _variable(item: Item, shape: Shape) -> Variable:
    target = declared_name(item)
    return Variable(target.name, target.slots, (), Domain(shape), (), inferred=True)


def _is_square(variable: Variable | None) -> bool:
    return variable is not None and variable.domain.shape[0] == variable.domain.shape[1] != ONE


def _has_one_entry_each(variable: Variable, scope: Scope) -> bool:
    """Whether a point x_n would have as many entries as there are points."""
    point = light(variable.name) in ("x_{#}", r"\phi_{#}")
    return point and str(variable.domain.shape[0]) in _limits(variable, scope)


def _resized(variables: dict[str, Variable], name: str, size: Size) -> dict[str, Variable]:
    def shape(old: Shape) -> Shape:
        rows, columns = (part.with_value(name, size) for part in old)
        return rows, columns

    return {
        key: replace(v, domain=replace(v.domain, shape=shape(v.domain.shape)))
        if any(name in part.names for part in v.domain.shape)
        else v
        for key, v in variables.items()
    }

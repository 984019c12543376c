"""Declare the symbols that the writer did not, with the ranges that their use implies."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain

from prml4.proof.core.errors import NotationError
from prml4.proof.core.families import fill
from prml4.proof.core.hypotheses import Domain
from prml4.proof.core.rewriting import free_symbols, plain, symbol_of
from prml4.proof.core.tree import ONE, SCALAR, Apply, Integral, Node, Number, Op, Symbol, walk
from prml4.proof.homework import cues, habits, looks, roots
from prml4.proof.homework.conventions import conventions
from prml4.proof.homework.inference import propose
from prml4.proof.homework.names import target_of
from prml4.proof.homework.patterns import names_entries
from prml4.proof.homework.worded import arrays_in, called_arrays
from prml4.proof.latex.hypotheses import Written, as_hypothesis, parse_hypothesis
from prml4.proof.latex.names import ALWAYS_INDICES, declared_name, is_index, spell, stem
from prml4.proof.latex.parser import parse_statements
from prml4.proof.latex.syntax import Item, Items, descend, rebuilt, split
from prml4.proof.latex.written import Side, Statement
from prml4.proof.meaning import laws
from prml4.proof.meaning.events import letter_of
from prml4.proof.meaning.operands import ITERATES
from prml4.proof.meaning.optima import objective
from prml4.proof.meaning.scope import Definition, Given, Scope, Variable
from prml4.proof.meaning.sets import rational
from prml4.proof.meaning.statements import assume, signature_key
from prml4.proof.meaning.steps import without_constant
from prml4.proof.meaning.sums import points_in
from prml4.proof.meaning.typed import respelled

_COUNTING = re.compile(r"1 , (?:2 , )?\\dots (?:, )?[Nnm]")
_LISTING = re.compile(r"\\dots , [wrxyt]_\{[Nnm]\}$")
_DEVIATION = re.compile(r"_\{\w\} - m(?:\)|$)")  # such an m is a mean, and no count
_DECOMPOSED = re.compile(r"[UVPQ]\s*D\s*[UVPQ]")
_BETWEEN = re.compile(
    r"_\{(?:\\mathrm\{)?([\dabw-zABXY]),?(?!\1)[\dabw-zABXY]\}"
)  # as Σ₁₂ and S_xy
_COVARIANCES = (r"\Sigma", r"\Lambda")


def declare(
    scope: Scope, statements: Sequence[Statement], given: Sequence[Written], prose: str
) -> tuple[set[str], set[str]]:
    """Add to `scope` what these statements need.

    Return the names that `given` declares, and the hypotheses that were added.

    Where a light letter stands for a bold one, the statements' sides are set to say so.
    """
    sides = list({id(side): side for s in statements for side in s.sides}.values())
    for side in sides:
        side.items = respelled(side.items, scope)
    declared = {*scope.entries, *(x.text for w in given for x in w.items)}
    habits.respell(statements, sides, prose, declared)
    halved = roots.name_roots(statements, sides, declared, prose)
    for side in sides:
        scope.notice_sizes(side.items)
    scope.sizes |= _last_indices(sides) - scope.entries.keys()
    stated = scope.copy()
    for written in given:
        with suppress(NotationError):
            assume(stated, [written])
    firm = {name for name, entry in stated.entries.items() if scope.entries.get(name) is not entry}
    firm |= {name for name, kept in stated.functions.items() if scope.functions.get(name) != kept}
    chances = {x for side in sides for x in re.findall(r"1 - (\w)\b", spell(side.items))}
    worded = [
        rf"{x} \in \mathbb{{R}}^{{{n} \times {d}}}"
        for x, n, d in cues.SHAPE.findall(prose)
        if n != d and chances.isdisjoint((n, d))
    ]
    memberships = [*statements, *(s for x in worded for s in parse_statements(x).statements)]
    for target in (scope, stated):
        _take_memberships(target, memberships, firm)
        _range_loose_sums(target, [side.items for side in sides])
        _share_ranges(target, [side.items for side in sides])

    calls = [call for side in sides for call in looks.calls(side.items)]
    heads = [s.sides[0].items for s in statements if s.links and len(s.sides[0].items) == 2]
    functions = {stem(item) for item, bracket in calls if looks.is_call(item, bracket)}
    functions |= {stem(head[0]) for head in heads if looks.is_defined_function(*head)}
    functions -= stated.functions.keys() | {n for n in firm if _is_variable(stated, n)}
    chains = [_chain(statement, functions) for statement in statements]
    called = [bracket.parts[0] for item, bracket in calls if stem(item) in functions]
    called += [x for h in heads if h[0].kind == "word" and target_of(h) for x in h[1].parts]
    chains += [[argument] for held in called for argument in split(held, ",", ";", r"\mid")]
    parameters = {stem(h[0]): h[1].parts[0] for h in heads if looks.is_defined_function(*h)}
    for item, bracket in calls:  # an argument has the shape of its parameter
        lists = [split(held, ",", ";") for held in (parameters.get(stem(item), ()), *bracket.parts)]
        if len(lists[0]) == len(lists[1]) and spell(lists[1][0]) not in (spell(lists[0][0]), "X"):
            chains += [list(pair) for pair in zip(*lists, strict=True) if all(pair)]
    for item, bracket in calls:  # and a function that was given shows what its symbols are
        for entry in stated.functions.get(declared_name(item).name, {}).values():
            letters = looks.letter_names(getattr(entry, "body", ()))
            plain = len(entry.signature or ()) == len(bracket.parts[0]) == 1
            if isinstance(entry, Definition) and plain and letters.isdisjoint(stated.entries):
                chains += [[_put(entry.body, entry.signature or (), bracket.parts[0][0])]]
    chains += [[(point,), (member,)] for side in sides for point, member in _points(side.items)]
    chains += [[(whole,), (root, root)] for whole, root in halved.values()]
    chains[:0] = _data_points([side.items for side in sides])
    chains += [split(w.items, ":=", "=") for w in given if not any(map(_is_in, w.items))]
    fitting = (s for x in arrays_in(prose) for s in parse_statements(x.fitting).statements)
    chains += [[respelled(statement.sides[0].items, scope)] for statement in fitting]
    met = looks.letter_names(*(side.items for side in sides))
    for name in () if cues.ONE_DIMENSION.search(prose) else called_arrays(prose):  # as in a norm
        items = parse_hypothesis(rf"\|{name}\|").items
        chains += [[items]] * (declared_name(items[0].parts[0][0]).name in met)
    proposal = propose([[side for side in sides if side] for sides in chains], stated, firm)
    for side in sides if proposal.bold else ():
        side.items = looks.in_bold(side.items, proposal.bold)

    domains = {name: variable.domain for name, variable in proposal.variables.items()}
    _add_ranges(domains, proposal.nodes, scope, _said_symmetric(domains, proposal.nodes, prose))
    domains |= {name: roots.as_root(domains[name]) for name in halved.keys() & domains.keys()}
    proposed, defined = set(worded), {h[0].text for h in heads if not h[0].sups}
    for name, variable in proposal.variables.items():
        scope.count += 1
        variable = replace(variable, domain=domains[name])
        variable = replace(variable, givens=(Given(described(variable), scope.count),))
        proposed.add(variable.givens[0].latex)
        scope.sizes |= {size for part in variable.domain.shape for size in part.names}
        own = [(f, b) for f, b in calls if stem(f) in functions and declared_name(f).name == name]
        own = own if any(looks.is_call(*call) for call in own) else []
        is_derivative = "prime" in name and letter_of(name) in defined
        for _, bracket in () if is_derivative else own:
            _unspecified(scope, variable, bracket.parts[0])
        if not own:
            scope.forget(name)
            scope.entries[name] = variable
    text = " ".join((prose, *(written.latex for written in given)))
    usual = conventions(proposal.variables, scope, statements, text)
    for latex in chain(_range_members(prose), roots.squares(halved, proposal.variables), usual):
        with suppress(NotationError):
            assume(scope, [parse_hypothesis(latex)])
            proposed.add(latex)
    return firm, proposed


def _put(body: Items, signature: Items, argument: Item) -> Items:
    return rebuilt(body, lambda x: argument if spell((x,)) == spell(signature) else x)


def _points(items: Items) -> Iterator[tuple[Item, Item]]:
    """The x of each sum over x ∈ S, and the x_n that it stands for."""
    sums = (item for item in descend(items) if item.is_mark(r"\sum", r"\prod"))
    for x in (x for item in sums for x in points_in(item.sub or ())):
        yield x, replace(x, sub=(Item("letter", "n", x.place),))


def _data_points(sides: Sequence[Items]) -> list[list[Items]]:
    """Beside wᵀx and the targets y_i, x_i is a point like x and no entry of it."""
    letters = [x for side in sides for x in looks.letters(side)]
    indexed = {(x.text, spell(x.sub)): x for x in letters if x.sub and is_index(x.sub[0])}
    dotted = looks.dotted(sides)
    whole = [x for x in letters if x.text == "x" and x.bare and looks.kin(x) in dotted]
    for (letter, i), x in indexed.items() if whole else ():
        beside = {other for other, j in indexed if j == i}
        if letter == "x" and len(i) == 1 and beside & {"y", "t"} and not beside & {*ITERATES}:
            return [[(whole[0],), (replace(x, sups=()),)]]
    return []


def _is_in(item: Item) -> bool:
    return item.is_mark(r"\in")


def _is_variable(scope: Scope, name: str) -> bool:
    return isinstance(scope.entries.get(name), Variable)


def _chain(statement: Statement, functions: set[str]) -> list[Items]:
    if names_entries(statement.sides[0].items, statement.sides[-1].items):
        return []
    if any(link.relation.text == r"\in" for link in statement.links):
        return []
    if [link.relation.text for link in statement.links] == [r"\sim"]:
        with suppress(NotationError):
            return [laws.as_expression(*(side.items for side in statement.sides))]
    bare = (found.items if (found := objective(s.items)) else s.items for s in statement.sides)
    sides = [without_constant(side)[0] for side in bare]
    if len(sides[0]) == 1 and any(objective(side.items) for side in statement.sides[1:]):
        del sides[0]  # the place of an optimum has another shape than its objective
    return [looks.without_arguments(side, functions) for side in sides]


def _last_indices(sides: Sequence[Side]) -> set[str]:
    """The K of μ_K beside μ_k is the last value of that index."""
    found = {(x.text, spell(x.sub)) for side in sides for x in looks.letters(side.items) if x.sub}
    return {last for letter, last in found if last == "K" and (letter, "k") in found}


def _take_memberships(scope: Scope, statements: Sequence[Statement], firm: set[str]) -> None:
    r"""`x \in \mathbb{R}^d` holds wherever it is said, unless `x` has a meaning already."""
    spaces = " ".join(spell(s.sides[-1].items[:1]) for s in statements)
    written = (x for s in statements for side in s.sides for x in looks.letters(side.items))
    bold = {looks.kin(x) for x in written if x.font == "bold" and x.text.islower()}
    for statement in statements:
        if [link.relation.text for link in statement.links] != [r"\in"]:
            continue
        names, members = (side.items for side in statement.sides)
        if [x.text for x in names] == ["I"] and r"\times" in spell(members):
            continue  # it is the identity all the same
        twins = tuple(replace(x, font="bold") if x.kind == "letter" else x for x in names)
        if members and members[0].sups and bold & {*map(looks.kin, twins)}:  # it is said of those
            statement = replace(
                statement, sides=[replace(statement.sides[0], items=twins), statement.sides[1]]
            )
        spellings = [x for item in names for x in (item, replace(item, font="bold"))]
        taken = {declared_name(x).name for x in spellings} & {*scope.entries, *firm}
        size = re.escape(spell(members[0].sups[0])) if members and members[0].sups else "$."
        if names and names[0].text == "x" and re.search(rf"\^\{{{size}\+1\}}", spaces):
            continue  # beside weights with a bias, it may have a 1 put in
        if members and names and not taken and members[0].text != "C":
            trial = scope.copy()
            with suppress(NotationError):
                assume(trial, [as_hypothesis(statement)])
                vars(scope).update(vars(trial))


def _range_members(text: str) -> Iterator[str]:
    """A matrix in ℝ^{d×d} is symmetric or definite if the words beside that say so."""
    for found in re.finditer(r"\$([^$]+?)\\in[^$]*R[^$]*?\^\{(\w+)\s*\\times\s*\2\}\$", text):
        words = cues.said_of(found[0][1:-1], text)
        if cues.SYMMETRIC.search(words) and not cues.DENIES.search(words):
            definite = "_{++}" * bool(cues.DEFINITE.search(words))
            yield rf"{found[1].strip()} \in \mathbb{{S}}^{{{found[2]}}}{definite}"


def _range_loose_sums(scope: Scope, sides: Sequence[Items]) -> None:
    """A sum over i with no limits anywhere runs over the data, which are N unless counted."""
    items = [item for side in sides for item in descend(side)]
    loose = [x for x in items if x.is_mark(r"\sum", r"\prod") and x.sub and len(x.sub) == 1]
    laws = {x for side in sides for x, held in looks.calls(side) if split(held.parts[0], ",")[1:]}
    counts = [x for side in sides for x in looks.letters(side) if x.is_letter(*"Nnm") and x.bare]
    ends = (side[-1] for side in sides if _COUNTING.fullmatch(spell(side)))
    lasts = (run[-1] for side in sides for run in looks.runs(side) if _LISTING.search(spell(run)))
    if any(_DEVIATION.search(spell(side)) for side in sides):
        counts = [x for x in counts if x.text != "m"]
    counts = [*ends, *(x for x in counts if x not in laws), *(x.sub[0] for x in lasts if x.sub)]
    limits = {x.text for sums in scope.limits.values() for s in sums for x in s.sups[0]}
    count = next((x for x in counts if x.text not in limits), None)
    sum_ = next((x for x in loose if x.sub and x.sub[0].is_letter("i")), None)
    if any({"i", "k"} <= letters and "n" not in letters for letters in _places(sides).values()):
        return  # it runs over the classes
    if sum_ and not (count or counts or "N" in scope.entries):
        count = Item("letter", "N", sum_.place)
    if count and sum_ and "i" not in scope.limits and "i" not in scope.ranges:
        scope.notice_sizes((replace(sum_, sups=((count,),)),))


def _places(sides: Sequence[Items]) -> dict[tuple[str, int, int], set[str]]:
    """The indices that stand in each place of each family: its letter, its length, and where."""
    places: dict[tuple[str, int, int], set[str]] = {}
    for item in (x for side in sides for x in looks.letters(side)):
        slots = () if any(x.sub for x in item.sub or ()) else declared_name(item).slots
        for position, index in enumerate(slots):
            places.setdefault((item.text, len(slots), position), set()).add(index)
    return places


def _share_ranges(scope: Scope, sides: Sequence[Items]) -> None:
    """A sum with no limits runs like an index that has a range and stands in the same place."""
    places = _places(sides)
    scope.leaders = _leaders(scope, places)
    for letters in places.values():
        ranged = {spell(scope.ranges[x][0]): scope.ranges[x] for x in letters & scope.ranges.keys()}
        loose = letters - {*scope.ranges, *scope.limits, *scope.entries, *ALWAYS_INDICES}
        if len(ranged) == 1:
            scope.ranges |= dict.fromkeys(loose, ranged.popitem()[1])


def _leaders(scope: Scope, places: dict[tuple[str, int, int], set[str]]) -> dict[str, str]:
    """An index runs alike in all its sums, if the families in which it stands agree on how."""
    declared = {(letter_of(name), len(e.slots)): e.slots for name, e in scope.entries.items()}
    found: dict[str, set[str]] = {}
    for (name, length, position), letters in places.items():
        slots = declared.get((name, length))
        first = min(letters, key=lambda x: (x not in scope.limits, x in "ijl", x))
        leader = slots[position] if slots else first
        for letter in letters - {leader}:
            found.setdefault(letter, set()).add(leader)
    found = {  # a leader may follow another in its turn
        letter: {y for x in leaders for y in found.get(x, {x})} - {letter} or leaders
        for letter, leaders in found.items()
    }
    return {letter: min(leaders) for letter, leaders in found.items() if len(leaders) == 1}


def _unspecified(scope: Scope, variable: Variable, arguments: Items) -> None:
    """`f(x)`, of which nothing is known, is one unknown for each way that it is written."""
    inner = [x for item in arguments for run in (*item.parts, *item.sups) for x in descend(run)]
    if not any(is_index(x, ALWAYS_INDICES) for x in inner):
        key = signature_key(arguments)
        entry = replace(variable, name=f"{variable.name}({key})", signature=arguments, givens=())
        scope.functions.setdefault(variable.name, {})[key] = entry


def _said_symmetric(domains: dict[str, Domain], nodes: Sequence[Node], text: str) -> set[str]:
    """A sentence is about the square matrices that it names, or else those never transposed."""
    flips = (
        n for side in nodes for n in walk(side) if isinstance(n, Apply) and n.op is Op.TRANSPOSE
    )
    flipped = {flip.args[0].name for flip in flips if isinstance(flip.args[0], Symbol)}
    square = {name for name, d in domains.items() if d.shape[0] == d.shape[1] != ONE}
    said = list(cues.on_symmetry(text))
    named = {name for name in square if any(letter_of(name) in letters for letters in said)}
    diagonal = cues.diagonal_matrices(text) | (
        {"W", "R"} if cues.has_diagonal_weights(text) else set()
    )
    diagonal |= {"D"} - flipped if _DECOMPOSED.search(text) else set()
    named |= {name for name in square if letter_of(name) in diagonal}
    denied = cues.not_symmetric(text)
    named |= {name for name in square if letter_of(name).startswith("S") and "S" not in denied}
    if all(said):
        return named
    return named | {name for name in square - flipped if letter_of(name) not in denied}


def _add_ranges(
    domains: dict[str, Domain], nodes: Sequence[Node], scope: Scope, symmetric: set[str]
) -> None:
    """What is under a logarithm or a root is positive, and a covariance is definite."""
    for name, domain in domains.items():
        letter = letter_of(name)
        whole = scope.entries.get(name.partition("_")[0])
        if _BETWEEN.search(name):
            continue
        if domain.shape[0] == domain.shape[1] != ONE:
            definite = letter.startswith(_COVARIANCES)
            domains[name] = replace(
                domain, symmetric=definite or name in symmetric, definite=definite
            )
        elif domain.shape == SCALAR and name.startswith(r"\sigma"):
            domains[name] = replace(domain, lower=Fraction(0), lower_open=True)
        elif domain.shape == SCALAR and isinstance(whole, Variable) and not whole.dimensions:
            domains[name] = replace(whole.domain, shape=SCALAR)
    for node in (inner for side in nodes for inner in walk(side)):
        match node:
            case Integral(variable, body=body) if variable.shape != SCALAR:
                bells = (n for n in walk(body) if isinstance(n, Apply) and n.op is Op.EXP)
                for name in free_symbols(*bells).keys() & domains.keys():
                    if domains[name].shape[0] == domains[name].shape[1] != ONE:  # a precision
                        domains[name] = replace(domains[name], symmetric=True, definite=True)
                continue
            case Apply(Op.LN | Op.SQRT, (argument,)) | Apply(Op.NORMAL, (_, _, argument)):
                pass
            case Apply(Op.GAMMA, (Apply(Op.ADD, (Symbol(name), Number())),)) if name in domains:
                domains[name] = replace(domains[name], lower=Fraction(0))  # as in k!
                continue
            case Apply(Op.POW, (argument, power)) if (rational(power) or 0.5) % 1:
                pass
            case _:
                continue
        for name, below_one in _positive(argument):
            if name not in domains or (domain := domains[name]).values:
                continue
            if ONE not in domain.shape:
                if node.op is Op.NORMAL:
                    domains[name] = replace(domain, symmetric=True, definite=True)
            elif below_one:
                domains[name] = replace(domain, upper=Fraction(1), upper_open=True)
            else:
                domains[name] = replace(domain, lower=Fraction(0), lower_open=True)


def _positive(node: Node) -> Iterator[tuple[str, bool]]:
    """The symbols that are factors of `node`, and with True those x of which 1 - x is one."""
    match symbol_of(plain(node)):
        case Symbol(name):
            yield name, False
        case Apply(Op.MUL | Op.DIV, factors):
            for factor in factors:
                yield from _positive(factor)
        case Apply(Op.ADD, (Number(one), Apply(Op.NEG, (other,)))) if one == 1:
            if isinstance(symbol := symbol_of(other), Symbol):
                yield symbol.name, True


def described(variable: Variable) -> str:
    """The declaration, in the notation of `% given:`."""
    domain, name = variable.domain, fill(variable.name, variable.slots)
    rows, columns = domain.shape
    if domain.symmetric:
        sign = "_{++}" if domain.definite else "_{+}" * domain.semidefinite
        return rf"{name} \in \mathbb{{S}}^{{{rows}}}" + sign
    space = r"\mathbb{R}"
    if domain.values:
        space = rf"\{{{', '.join(map(str, domain.values))}\}}"
    elif domain.lower is not None or domain.upper is not None:
        lower = r"-\infty" if domain.lower is None else domain.lower
        upper = r"\infty" if domain.upper is None else domain.upper
        space = f"({lower}, {upper})"
    size = "" if domain.shape == SCALAR else rows if columns == ONE else rf"{rows} \times {columns}"
    return rf"{name} \in {space}" + (f"^{{{size}}}" if size else "")

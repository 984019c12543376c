"""Rows whose form alone says what they are: updates, lists, sets and cases."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from prml4.proof.argument import zero
from prml4.proof.homework import looks
from prml4.proof.homework.names import Target, target_of
from prml4.proof.homework.slopes import is_slope
from prml4.proof.latex.names import declared_name, is_index, spell
from prml4.proof.latex.syntax import Item, Items, descend, in_brackets, split
from prml4.proof.latex.written import Side, Statement, WrittenStep
from prml4.proof.meaning.applications import is_sum, plain_names
from prml4.proof.meaning.events import written_in
from prml4.proof.meaning.laws import MOMENTS
from prml4.proof.meaning.operands import ITERATES
from prml4.proof.meaning.optima import objective
from prml4.proof.meaning.scope import Scope

_PARAMETER, _DATA = r"\S*(?:w|theta|beta|mu|lambda)\}?", r"\S*[DXxyt]\}?"
_POSTERIOR = re.compile(rf"[pP] \( {_PARAMETER}(?: \\mid {_DATA}(?: , .*)?)?\)")
_LIKELIHOOD = re.compile(rf"[pP] \( {_DATA} \\mid (?:{_DATA} , )?{_PARAMETER}\)")
_SHAPE = re.compile(r"(?:[1dmnpDKMN()+ ]|\\times)+")
_NUMBERS = re.compile(r"[-\d.]+")
RATES = (r"\alpha", r"\eta", r"\gamma")


def names_entries(left: Items, right: Items) -> bool:
    """Whether it is A = (a_ij)."""
    inner = right[0].parts[0] if len(right) == 1 and right[0].kind == "fence" else ()
    alike = len(left) == len(inner) == 1 and left[0].text.lower() == inner[0].text.lower()
    return alike and left[0].bare and len(declared_name(inner[0]).slots) == 2 and not right[0].sups


def claims_nothing(step: WrittenStep) -> bool:
    """Whether a row names the place of an optimum or a data set, or updates a variable."""
    left, sign, right = step.left.items, step.relation.text, step.right.items
    listed = len(left) == 1 and left[0].kind == "fence" and plain_names(left[0].parts[0])[1:]
    if names_entries(left, right):
        return True
    if sign == "=" and spell(left[1:]) in ("+", "-"):
        return True  # w += …
    if _SHAPE.fullmatch(shape := spell(right)) and re.search(r"(?<!\+ )1 \\times|\\times 1", shape):
        return True  # as in "the shape of y = n × 1"
    if re.fullmatch(r"\S+ \( [tk] \+ 1\)", spell(left)) and left[0].text in ITERATES:
        return step.left is step.head and sign in ("=", ":=")  # w(t + 1) = …
    named, found = listed or target_of(left), objective(right)
    if named and left[1:] and sign == "=" and found and found.argument:
        return True  # as in y = f(x) = arg max …
    if step.left is not step.head or sign not in ("=", ":=", r"\gets") or not named:
        return False
    if sign == r"\gets" or (spell(left) == spell(right) and step.left.latex != step.right.latex):
        return True  # or it gives two spellings of one name
    if len(right) == 1 and right[0].text == r"\{" and right[0].sub:
        return True  # a data set
    if is_index(left[0]) and not left[1:] and any(x.is_mark(r"\dots") for x in right):
        return True  # the range of an index
    again = spell(right[:1]) == spell(left) and spell(right[1:2]) in ("+", "-")
    update = again and (sign != "=" or any(x.text in (*RATES, "H") for x in descend(right[2:3])))
    return update or bool(found and found.argument)


def described(step: WrittenStep, statement: Statement) -> str:
    """The name that a row explains by cases, or as a set. That gives no value to later rows."""
    target = target_of(step.left.items) if step.left is step.head else None
    if (
        not target
        or target.logarithm
        or "prime" in target.name
        or step.relation.text not in ("=", ":=")
    ):
        return ""
    is_set = [item.text for item in step.right.items] == [r"\{"]
    return target.name if step.right.items and (statement.branch or is_set) else ""


def is_moment(target: Target, body: Side) -> bool:
    """An E(w) whose value still has w is an error function, though w has a law."""
    written = {item.text for item in descend(body.items)}
    error = spell(target.items) in ("E ( w)", r"E ( \mathbf{w})") and "w" in written
    named = bool(target.items[1:]) and target.items[0].text.lower() in MOMENTS
    return named and (r"\int" in written or not error)


def names_chance(step: WrittenStep, statement: Statement) -> bool:
    """Whether it only says that a parameter is a probability, as π_k = p(C_k) does."""
    left, right = ([item.text for item in side.items] for side in (step.left, step.right))
    alone = len(statement.links) == 1 and step.relation.text in ("=", ":=") and not statement.case
    return (
        alone and left in ([r"\pi"], [r"\phi"], [r"\theta"]) and right in (["p", "("], ["P", "("])
    )


def equates(statement: Statement) -> bool:
    """Whether it sets two members of a family of functions equal, as g₁(x) = g₂(x) does."""
    calls = [side.items for side in statement.sides if len(side.items) == 2]
    alike = {(name.text, spell((held,))) for name, held in calls if name.sub and held.text == "("}
    return (
        len(calls) == len(statement.sides) == 2 and len(alike) == 1 and all(c[0].sub for c in calls)
    )


def compares_orders(step: WrittenStep) -> bool:
    """Whether each side is an order of growth, as in O(n² + n) = O(n²)."""
    return _is_order(step.left) and _is_order(step.right)


def gives_cost(step: WrittenStep) -> bool:
    """Whether it gives a running time, as T(n) = O(n²) does."""
    return spell(step.left.items[:1]) == "T" and _is_order(step.right)


def _is_order(side: Side) -> bool:
    return [item.text for item in side.items[-2:]] == ["O", "("] and not is_sum(side.items)


def _listed(step: WrittenStep) -> list[tuple[Item, bool]]:
    """The entries of a list with dots, each with whether it has the letter that the list names."""
    left, right = step.left.items, step.right.items
    if step.left is not step.head or step.relation.text not in ("=", ":=") or len(left) != 1:
        return []
    found = [x for run in looks.runs(right) for x in run if x.kind not in ("fence", "matrix")]
    entries = [x for x in found if not x.is_mark(r"\dots", ",", ";", "&", "\\\\")]
    letter, dotted = left[0].text.lower(), any(x.is_mark(r"\dots") for x in found)
    return [
        (x, x.kind == "letter" and bool(x.sub or x.sups) and x.text.lower() == letter)
        for x in entries * dotted
    ]


def lays_out(step: WrittenStep) -> bool:
    r"""Whether a row lists the entries of an array, as `t = (t_1, \dots, t_N)^T` does."""
    entries = _listed(step)
    return len(entries) > 1 and all(alike for _, alike in entries)


def only_lists(step: WrittenStep) -> bool:
    """Whether a name is set equal to blocks that are single letters or ones, as in β = (w; b),
    or to decimals."""
    right = step.right.items
    if len(step.head.items) != 1 or len(right) != 1 or step.relation.text not in ("=", ":="):
        return False
    found = [x for run in looks.runs(right) for x in run if x.kind not in ("fence", "matrix")]
    blocks = [x for x in found if not x.is_mark(r"\dots", ",", ";", "&", "\\\\")]
    listed = any(x.is_mark(r"\dots", ";") for x in found)
    if step.left is step.head and _NUMBERS.fullmatch("".join(x.text for x in blocks)):
        return any(x.text == "." for x in blocks)  # the result of a fit
    return listed and all(x.kind == "letter" or x.text == "1" for x in blocks)


def is_padded(step: WrittenStep) -> bool:
    """Whether a list has more than its entries from 1, as (w₀, …, w_D) and (1, x₁, …) do."""
    entries = _listed(step)
    own = [x for x, alike in entries if alike]
    return len(own) > 1 and (len(own) < len(entries) or spell(own[0].sub or ()) == "0")


def folds_bias(step: WrittenStep) -> bool:
    """Whether θ₀ + θ₁x₁ + … + θₙxₙ is written as θᵀx, which gives x an entry x₀ = 1."""
    terms, right = split(step.left.items, "+"), [x for x in step.right.items if x.kind != "mark"]
    if len(right) != 2 or not (looks.is_transposed(right[0]) or step.right.items[2:]):
        return False
    letters, marks = ({x.text for x in descend(s.items)} for s in (step.right, step.left))
    bias = any(t and t[0].text in letters and spell(t[0].sub or ()) == "0" for t in terms)
    listed = marks & {r"\dots", r"\sum"} or len(terms) > 2
    plain = not any(map(looks.is_transposed, descend(step.left.items)))
    return bool(bias and listed and plain and all(x.kind == "letter" and not x.sub for x in right))


def at_optimum(step: WrittenStep) -> tuple[WrittenStep, WrittenStep] | None:
    """For `arg min_w f = g` and a smooth f: that the gradient is zero at w = g, and that f
    curves the wrong way there."""
    found, at, right = objective(step.left.items), step.relation, step.right.items
    if not (found and found.argument and len(found.variables) == 1 and at.text == "="):
        return None
    if not is_smooth(found.items) or objective(right) or not right or target_of(right):
        return None
    f, g = (in_brackets(x, at.place) for x in (found.items, right))
    slope, point = Item("mark", r"\nabla", at.place, sub=found.variables), (*found.variables, at, g)

    def claim(left: Item, sign: str) -> WrittenStep:
        side, relation = replace(step.left, items=(left,)), replace(at, text=sign)
        head = side if step.left is step.head else step.head
        return WrittenStep(side, relation, zero(at), head)

    flat = claim(replace(f, parts=((slope, f),), sub=point), "=")
    curvature = replace(f, parts=((slope, slope, f),), sub=point)
    return flat, claim(curvature, r"\succeq" if found.greatest else r"\preceq")


def is_smooth(items: Items) -> bool:
    return not any(
        x.text in ("|", "max", "min") or (x.text == r"\|" and spell(x.sub or ()) == "1")
        for x in descend(items)
    )


def of_its_argument(step: WrittenStep) -> tuple[Target, Side] | None:
    """f(wᵀx) = 1/(1 + e^{-wᵀx}) says what f(z) is, since w and x stand nowhere else."""
    left, right = step.left.items, step.right.items
    called = len(left) == 2 and left[0].is_letter(*"fgh") and left[0].bare and left[1].bare
    if not (called and left[1].text == "(" and step.relation.text in ("=", ":=")):
        return None
    (held,), z = left[1].parts, Item("letter", r"\zeta", left[1].place)
    if not held[1:] or not looks.is_transposed(held[0]) or any(x.is_mark(",") for x in held):
        return None

    def put(items: Items) -> Items:
        result: list[Item] = []
        for item in items:
            parts, sups = (tuple(map(put, runs)) for runs in (item.parts, item.sups))
            result.append(replace(item, parts=parts, sups=sups))
            whole = len(result) == len(items) == len(held) or not is_sum(held)
            if whole and spell(tuple(result[-len(held) :])) == spell(held):
                result[-len(held) :] = [z]
        return tuple(result)

    body = put(right)
    if {x.text for x in looks.letters(body)} - {"e"} != {z.text}:
        return None
    head = left[0], replace(left[1], parts=((z,),))
    return Target(left[0].text, head), Side(body, (spell(body),), step.right.place)


def gives_odds(step: WrittenStep) -> bool:
    """Whether it says what the logarithm of a ratio of probabilities is, in terms of none."""
    ratio = re.fullmatch(
        r"\\mathrm\{l(?:n|og)\} \\frac\{[pP] \(.*\}\{[pP] \(.*", spell(step.left.items)
    )
    alone = len(step.left.items) == 2 and step.left is step.head and step.relation.text == "="
    return bool(ratio) and alone and not any(x.text in "pP" for x in descend(step.right.items))


def under_derivative(step: WrittenStep) -> Target | None:
    """The J of ∂J/∂w = ∂/∂w (f). That says of J only how it varies with w."""
    left, right = (_operator(side.items) for side in (step.left, step.right))
    alike = left and right and left[0] == right[0] and step.relation.text == "="
    return target_of(left[1]) if left and alike else None


def sloped(step: WrittenStep) -> tuple[str, str] | None:
    """The y and the x of a row that gives dy/dx."""
    head = step.left.items
    parts = head[0].parts if len(head) == 1 and is_slope(step.left) else ()
    if [*map(len, parts)] != [2, 2] or parts[0][1].kind != "letter":
        return None
    return declared_name(parts[0][1]).name, parts[1][1].text


def implied_ties(step: WrittenStep) -> Iterator[tuple[str, str]]:
    """Each name and letter that move together, by a row that gives no value: ŵ and λ in
    ŵ = arg min f(w, λ), or β and b in β = (w; b)."""
    if step.left is not step.head or len(step.left.items) != 1 or step.relation.text not in ":=":
        return
    (head,), found = step.left.items, objective(step.right.items)
    if found and found.argument:
        bound = {head.text, *(x.text for x in found.variables)}
        others = (x for x in looks.letters(found.items) if x.text not in bound)
        yield from ((declared_name(head).name, x.text) for x in others)
    elif only_lists(step):
        parts = [x for x in looks.letters(step.right.items) if not x.sub]
        yield from ((declared_name(head).name, x.text) for x in parts if x.text != head.text)
        if all(x.text != head.text for x in parts):
            yield from ((declared_name(x).name, head.text) for x in parts)


def _operator(items: Items) -> tuple[str, Items] | None:
    """What a side is differentiated by, and the rest of it."""
    items = items[spell(items[:1]) == "-" :]
    if items and items[0].is_mark(r"\nabla") and items[1:]:
        return spell(items[:1]), items[1:]
    if not (items and items[0].kind == "fraction" and items[0].bare):
        return None
    top, bottom = items[0].parts
    if not (top and top[0].is_mark(r"\partial")) or bool(top[1:]) == bool(items[1:]):
        return None
    return spell(bottom), top[1:] or items[1:]


def _only_shifts(density: Items, value: Items) -> bool:
    """Whether the last parameter stands only in residuals, so that no normaliser has it."""
    letter = [*descend(density)][-1].text
    brackets = (x for x in descend(value) if x.kind == "fence" and x is not value[-1])
    gaps = (x.parts[0] for x in brackets if spell(x.parts[0][1:2]) == "-")  # as in y - Xw
    shifts = {
        y for gap in gaps if gap[0].kind == "letter" and not gap[0].sups for y in descend(gap)
    }
    return all(x in shifts for x in descend(value) if x.text == letter)


def unnormalised(step: WrittenStep, scope: Scope) -> Target | None:
    """The prior, posterior or Gaussian likelihood that a row gives up to a factor, in terms of no
    other probability."""
    opens = step.left is step.head and step.relation.text == r"\propto"
    target = target_of(step.left.items) if opens else None
    left, right = spell(step.left.items), step.right.items
    bell = [x.text for x in right[:-1]] == ["exp"] and _only_shifts(step.left.items, right)
    plain = _POSTERIOR.fullmatch(left) or (bell and _LIKELIHOOD.fullmatch(left))
    return target if plain and not any(written_in(scope, step.right.items)) else None

"""Derivatives through quantities that move in a way which no formula gives.

Each such u has a slope ∂u/∂v that is a free symbol. What holds for all slopes holds for the
writer's. This is read only in a scope that has `movers`.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from prml4.proof.core import build
from prml4.proof.core.hypotheses import Domain
from prml4.proof.core.rewriting import (
    free_symbols,
    fresh,
    symbol_of,
    varied,
    with_indices,
    written_out,
)
from prml4.proof.core.tree import (
    ONE,
    SCALAR,
    Apply,
    At,
    Derivative,
    Index,
    Node,
    Op,
    Symbol,
    map_children,
)
from prml4.proof.latex.syntax import Item
from prml4.proof.meaning import derivatives, factors, functions, shapes, unknowns
from prml4.proof.meaning.scope import Variable

if TYPE_CHECKING:
    from prml4.proof.meaning.reader import Cursor, Reader

MOST_PRIMES = 3


def is_unknown_slope(name: str) -> bool:
    return name.startswith(r"\frac{\partial") or (
        unknowns.is_unknown_call(name) and "prime" in name
    )


def read_call(reader: Reader, cursor: Cursor) -> Node | None:
    """f(a) or f'(a), for an f that the step has with a prime. It moves as f'(a) times a does."""
    name, bracket = cursor.peek(), cursor.peek(1)
    if not (name and bracket and bracket.text == "(" and name.sub is None and not name.accents):
        return None
    marks = [mark for sup in name.sups for mark in sup]
    if f"{name.text}'" not in (reader.scope.movers or ()) or any(
        x.text != r"\prime" for x in marks
    ):
        return None
    argument = shapes.scalar(reader.expression(factors.inside(bracket), bracket), "argument", name)
    cursor.position += 2
    prime, held = Item("mark", r"\prime", name.place), replace(bracket, sub=None, sups=())
    calls = [
        unknowns.call(reader, (replace(name, sups=((prime,),) * order), held))
        for order in range(len(marks), MOST_PRIMES + 1)
    ]
    if not calls:
        raise name.fault("order-too-high", most=MOST_PRIMES)
    for call, slope in pairwise(calls):
        reader.outer_slopes[call.name] = slope, argument
    return factors.scripts(reader, calls[0], bracket)


def total(reader: Reader, body: Node, variable: Node, moving: Collection[str], at: Item) -> Node:
    """∂f/∂v with each u held, plus the gradient in t, at 0, of f with u + (∂u/∂v)ᵀt for u."""
    body, name = written_out(body), getattr(symbol_of(variable), "name", "")
    symbols = free_symbols(body)
    numbers = all(u in symbols and symbols[u].shape == SCALAR for u in moving)
    laid_out = variable.shape[1] == ONE and SCALAR in (body.shape, variable.shape)
    if not (numbers and laid_out) or varied(body) & {*moving}:
        raise at.fault("unknown-dependence", name=min(moving), variable=name)
    t = Symbol(fresh(r"\tau", body), (), variable.shape)
    shape = body.shape if variable.shape == SCALAR else variable.shape

    def moved(node: Node) -> Node:
        if not (isinstance(node, Symbol) and node.name in moving):
            return map_children(node, moved)
        slope = _slope(reader, node, free_variable, at)
        return Apply(Op.ADD, (node, build.times(build.transpose(slope), t)))

    # The variable's indices get other names meanwhile, so that no sum in the body captures them.
    own = {x.name: Index(f"{x.name}*") for x in _indices(variable) if isinstance(x, Index)}
    free_variable = with_indices(variable, own)
    there = with_indices(moved(body), {x.name: Index(letter) for letter, x in own.items()})
    zero = build.number(0) if t.shape == SCALAR else Apply(Op.ZEROS, (), t.shape)
    through = At(Derivative(there, t, shape), t, zero, shape)
    held = Derivative(body, variable, shape)
    return Apply(Op.ADD, (held, through), shape) if name in symbols else through


def _indices(variable: Node) -> tuple[Node, ...]:
    if isinstance(variable, Apply):  # an entry
        return *_indices(variable.args[0]), *variable.args[1:]
    return getattr(variable, "indices", ())


def _slope(reader: Reader, u: Symbol, variable: Node, at: Item) -> Node:
    if u.name in reader.outer_slopes:
        outer, inner = reader.outer_slopes[u.name]
        places = {
            x.name: y for x, y in zip(outer.indices, u.indices, strict=True) if isinstance(x, Index)
        }
        slope = derivatives.differentiate(reader, with_indices(inner, places), variable, at)
        return build.times(replace(outer, indices=u.indices), slope)
    whole, indices = symbol_of(variable), (*u.indices, *_indices(variable))
    assert isinstance(whole, Symbol)
    entry = "{}_{#,#}" * isinstance(variable, Apply)
    name = rf"\frac{{\partial {u.name}}}{{\partial {whole.name}{entry}}}"
    slots = tuple(x.name.rstrip("*") if isinstance(x, Index) else "l" for x in indices)
    reader.entries[name] = Variable(name, slots, (), Domain(variable.shape), ())
    own = reader.variable(u.name)
    reader.hidden[name] = {whole.name, *(functions.moved_by(reader, own) if own else ())}
    reader.loosely("unknown-slope", at)
    return Symbol(name, indices, variable.shape)

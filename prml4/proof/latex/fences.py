"""Decide what each vertical bar does, and check that brackets balance."""

from __future__ import annotations

from prml4.proof.core.errors import fault
from prml4.proof.latex.tokens import MAX_NESTING, Token

OPENING = {"open": "close", "lbrace": "rbrace", "begin": "end"}
CLOSING = set(OPENING.values())
_WITH_ARGUMENT = {"frac", "binom", "sqrt", "accent", "sub", "sup"}
_MISPLACED = {"prose": "words-in-formula", "arrow": "arrow-in-formula"}


def pair_bars(tokens: list[Token]) -> list[Token]:
    r"""Turn each bar into a bracket, the `\mid` of a density, or "evaluated at"."""
    for token in tokens:
        if token.error:
            raise token.error
        if token.kind in _MISPLACED:
            raise fault(_MISPLACED[token.kind], token.place)
        if (token.kind, token.text) == ("begin", "cases"):
            raise fault("cases-in-formula", token.place)
    tokens = _uncrossed(_resolve_blanks(tokens))
    _loosen_lone_bars(tokens)
    odd = _with_odd_bars(tokens)
    stack: list[Token] = []
    conditional: list[bool] = []  # for each open bracket: may a bar in it mean "given"?
    previous: Token | None = None
    for i, token in enumerate(tokens):
        unpaired = token.kind == "close" and token.text == "|" and not token.side
        if token.text == r"\mid" and _is_bracket(previous, stack):
            token.kind, token.text, token.label = "bar", "|", token.text
        if token.kind == "bar" or (unpaired and not (stack and stack[-1].text == "|")):
            subscripted = i + 1 < len(tokens) and tokens[i + 1].kind in ("sub", "sup")
            _classify(token, previous, stack, bool(stack) and conditional[-1], subscripted)
        if token.text == r"\mid" and stack:
            conditional[-1] = False
        if token.kind in OPENING:
            stack.append(token)
            conditional.append(i in odd)
            if len(stack) > MAX_NESTING:
                raise fault("nesting-too-deep", token.place, most=MAX_NESTING)
        elif token.kind in CLOSING:
            if not stack:
                raise fault("unopened-bracket", token.place)
            if OPENING[stack[-1].kind] != token.kind:
                if token.kind == "close":
                    raise fault("unopened-bracket", token.place)
                raise fault("unclosed-bracket", stack[-1].place)
            stack.pop()
            conditional.pop()
        if token.kind not in ("row", "align"):
            previous = token
    if stack:
        raise fault("unclosed-bracket", stack[-1].place)
    return tokens


def _is_bracket(previous: Token | None, stack: list[Token]) -> bool:
    r"""A `\mid` with nothing on its left opens a pair of bars, and the next one closes it."""
    opens = previous is None or previous.is_operator or previous.kind == "open"
    opens |= previous is not None and previous.kind == "lbrace" and previous.text != "font"
    opens |= previous is not None and previous.kind == "word" and previous.font != "roman"
    return (opens and not (previous and previous.text == r"\cdot")) or any(
        t.label == r"\mid" for t in stack[-1:]
    )


def _resolve_blanks(tokens: list[Token]) -> list[Token]:
    r"""Keep the `\left.` of `\left. … \right|` as a bracket, and drop other blank delimiters."""
    lefts: list[Token] = []
    split = 0  # bars that were opened on an earlier row
    for i, token in enumerate(tokens):
        if token.side == "left":
            lefts.append(token)
        elif token.side == "right" and lefts:
            left = lefts.pop()
            subscripted = i + 1 < len(tokens) and tokens[i + 1].kind in ("sub", "sup")
            if left.kind == "blank" and token.text == "|" and split:
                split -= 1
            elif left.kind == "blank" and token.text == "|" and subscripted:
                left.kind, token.kind = "open", "close"
            closed = tokens[i - 1] is left or any(x.kind in CLOSING for x in tokens[i + 1 : i + 2])
            if left.text == "|" and token.kind == "blank" and closed:  # p(a \left| b \right.)
                left.kind, left.text, left.side = "mark", r"\mid", ""
            split += left.text == "|" and token.kind == "blank"
    return [token for token in tokens if token.kind != "blank"]


def _uncrossed(tokens: list[Token]) -> list[Token]:
    r"""Drop the braces that a bracket crosses, as in `(\mathbf{a) + b}`. The page shows none."""
    depth, opened, crossed = 0, list[tuple[int, int]](), set[int]()
    for i, token in enumerate(tokens):
        if token.text not in ("|", r"\|"):
            depth += (token.kind == "open") - (token.kind == "close")
        if token.kind == "lbrace":
            opened.append((i, depth))
        elif token.kind == "rbrace" and opened:
            start, outside = opened.pop()
            crossed.update((start, i) if depth != outside and _only_groups(tokens, start) else ())
    return tokens if depth else [token for i, token in enumerate(tokens) if i not in crossed]


def _only_groups(tokens: list[Token], brace: int) -> bool:
    """Whether this brace is plainly no argument, as of a fraction or a script."""
    first, last = ["", "", *(token.kind for token in tokens[max(0, brace - 2) : brace])][-2:]
    second = first in ("frac", "binom") or (last == "rbrace" and tokens[brace].text != "font")
    return not second and last not in _WITH_ARGUMENT


def _loosen_lone_bars(tokens: list[Token]) -> None:
    r"""An `\lvert` that no bar follows in its bracket is a plain bar, as in `p(a \lvert b)`."""
    last: list[Token | None] = []  # the latest bar in each open bracket
    for token in tokens:
        if token.text == "|":
            last[-1:] = [token] * bool(last)
        elif token.kind == "open":
            last.append(None)
        elif token.kind == "close" and last and (bar := last.pop()) and not bar.side:
            bar.kind = "bar" if bar.kind == "open" else bar.kind


def _with_odd_bars(tokens: list[Token]) -> set[int]:
    r"""The brackets that hold no `\mid` and an odd number of bars, so one has no partner."""
    odd: set[int] = set()
    given: set[int] = set()
    stack: list[int] = []
    for i, token in enumerate(tokens):
        if token.kind in OPENING:
            stack.append(i)
        elif stack and token.kind in CLOSING:
            stack.pop()
        elif stack and token.text == r"\mid":
            given.add(stack[-1])
        elif stack and token.kind == "bar":
            odd ^= {stack[-1]}
    return {i for i in odd - given if tokens[i].kind != "begin"}


def _classify(
    bar: Token, previous: Token | None, stack: list[Token], conditional: bool, scripted: bool
) -> None:
    after_operand = previous is not None and previous.ends_operand
    inside = bool(stack) and stack[-1].kind == "open" and stack[-1].text == bar.text
    if bar.side:
        bar.kind = "open" if bar.side == "left" else "close"
    elif not after_operand:
        bar.kind = "open"
    elif inside and not stack[-1].side:
        bar.kind = "close"
    elif scripted:
        bar.kind, bar.text = "mark", "at"
    elif conditional:
        bar.kind, bar.text = "mark", r"\mid"
    else:
        bar.kind = "open"

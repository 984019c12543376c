r"""`x \mid y \sim N(m, S)` says what the density `p(x \mid y)` is."""

from __future__ import annotations

import re

from prml4.proof.latex.stream import Token

_MOST_TOKENS = 30
_CONDITIONAL = re.compile(  # a name with its scripts, one bar, and the conditions
    r"(?:\( )?(?:\\(?:hat|tilde|bar) )?(?:[a-zA-Z]|\\[a-zA-Z]+)(?: [_^] \S+)*"
    r" (?:\||\\mid) (?:(?!\\mid|\\sim)[^|()])+(?: \))?"
)


def with_densities(tokens: list[Token]) -> list[Token]:
    result: list[Token] = []
    for token in tokens:
        start = _start(result) if token.text == r"\sim" else None
        if start is None:
            result.append(token)
            continue
        held = [x for x in result[start:] if x.kind != "align"]
        if (held[0].text, held[-1].text) != ("(", ")"):
            held = [_beside(held[0], "open", "("), *held, _beside(held[-1], "close", ")")]
        result[start:] = [_beside(held[0], "letter", "p"), *held, token]
    return result


def _start(tokens: list[Token]) -> int | None:
    """Where the formula that ends here starts, if it is a variable under conditions."""
    end = len(tokens) - (bool(tokens) and tokens[-1].kind == "align")
    for start in reversed(range(max(0, end - _MOST_TOKENS), end)):
        if start == 0 or _parts(tokens[start - 1]):
            written = " ".join(x.text for x in tokens[start:end] if "brace" not in x.kind)
            if _CONDITIONAL.fullmatch(written):
                return start
            if start and tokens[start - 1].text != ",":
                break
    return None


def _parts(token: Token) -> bool:
    return token.kind in ("row", "align", "prose", "arrow") or token.text == ","


def _beside(token: Token, kind: str, text: str) -> Token:
    return Token(kind, text, token.place, token.start, token.end)

"""The ways to pair the brackets of a side that has one too many or too few."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from prml4.proof.core.errors import NotationError
from prml4.proof.latex.fences import CLOSING, pair_bars
from prml4.proof.latex.names import spell
from prml4.proof.latex.stream import Token
from prml4.proof.latex.syntax import Items, parse

MOST_TOKENS, MOST_TRIED, MOST_KEPT = 400, 40, 12


def pairings(tokens: Sequence[Token]) -> tuple[Items, ...]:
    found: dict[str, Items] = {}
    edits = (
        x for pair in (("(", ")"), ("[", "]"), (r"\{", r"\}")) for x in _edits([*tokens], *pair)
    )
    for edited in islice(edits, MOST_TRIED) if len(tokens) <= MOST_TOKENS else ():
        with suppress(NotationError):
            items = parse(pair_bars([replace(token) for token in edited]))
            found.setdefault(spell(items), items)
    return tuple(found.values())[:MOST_KEPT]


def _edits(tokens: list[Token], opening: str, closing: str) -> Iterator[list[Token]]:
    """A missing bracket closes where a term or a factor ends. A spare closer is left out."""
    opens, closes = (
        [i for i, t in enumerate(tokens) if t.text == text] for text in (opening, closing)
    )
    if len(opens) == len(closes) + 1:
        closer = replace(tokens[opens[0]], kind="close", text=closing, side="")
        for i in range(len(tokens), opens[0] + 1, -1):
            ends = i == len(tokens) or tokens[i].is_operator or tokens[i].kind in CLOSING
            holds_several = tokens[i - 2].text != "(" or tokens[i - 3].kind in ("letter", "word")
            if holds_several and tokens[i - 1].ends_operand and (ends or tokens[i - 1].text == ")"):
                yield [*tokens[:i], closer, *tokens[i:]]
    if len(closes) == len(opens) + 1:
        for i in reversed(closes):
            yield tokens[:i] + tokens[i + 1 :]

"""Tell which exercise a title names, and find the labels that stand for titles in prose."""

import re

NAMES = r"(?i:exercises?|exer|ex|problem|prob|question|solution|answer)"
NUMBER = r"(?<![\d.])(?P<chapter>[1-9]\d?)[.．-](?P<number>[1-9]\d?)(?!\d|\.\d)"
LAST_SECTION = 5  # PRML's own sections are 4.1 to 4.5

_ENGLISH = rf"(?<![a-zA-Z])(?:{NAMES}|PRML|Bishop)(?: (?:to|of|for))?"
_NAME = rf"(?:{_ENGLISH}|习题|练习|问?题|作业)[\s.,:：#(（]{{0,4}}"
_NAMED = re.compile(rf"(?:{_NAME}|第\s?(?=[\d.\s]{{3,6}}题)){NUMBER}(?:\s?题)?(?!\s?[节式])")
_BARE = re.compile(rf"(?=4){NUMBER}")
_ASIDE = r"(?:[\s.,:：。、)）*★☆⋆]|[(（][^()（）\n]{0,30}[)）]|\$[^$=\n]{0,30}\$|www)*+"
_TASK = r"(?:Show|Prove|Derive|Verify|Consider|Given|Solution|Proof|[试证求解答设]|给定|推导)"
_BOLD = re.compile(r"(\*\*|__)(?P<title>[^\n]{1,200}?)\1[.:：。]?")
_MARKER = re.compile(r"[ \t]*+(?:[-+*] +|\d+\. +)?")


def exercise(title: str) -> tuple[str, ...]:
    """The exercise that a title names, if it names one.

    >>> [exercise(t) for t in ("第 4.4 题", "4.17 softmax", "4.1 Discriminant functions")]
    [('4.4',), ('4.17',), ()]
    """
    found = _NAMED.search(title)
    if not found and (found := _BARE.match(title)):
        task = re.match(rf"{_ASIDE}(?:$|{_TASK})", title[found.end() :])
        if not task and int(found["number"]) <= LAST_SECTION:
            return ()
    return (f"{found['chapter']}.{found['number']}",) if found else ()


def label(line: str, opens: bool, ends: bool) -> tuple[str, str] | None:
    """The title with which a line of prose starts, and the rest of the line.

    The line may be the one that `opens` a paragraph. Unless it `ends`, a formula follows in it.
    """
    marker = _MARKER.match(line)
    listed, line = bool(marker and marker[0].strip()), line[marker.end() if marker else 0 :]
    if bold := _BOLD.match(line):
        title, rest = bold["title"].strip(), line[bold.end() :]
        numbered = (_NAMED.match(title) or _BARE.match(title)) and exercise(title)
        return (title, rest) if numbered or (ends and not rest.strip() and title) else None
    if not (found := _NAMED.match(line) or _BARE.match(line)):
        return None
    rest = line[found.end() :]
    if ends and re.fullmatch(_ASIDE, rest):
        return line.strip(), ""
    sentence = re.match(rf"\s*(?:[.:：。、)）]|(?=[A-Z(（]|{_TASK}))", rest)
    if opens and not listed and sentence and exercise(line):
        return found[0], rest[sentence.end() :]
    return None

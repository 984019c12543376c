"""The densities that a question sheet gives, told from the names of their parameters.

`heads` are the left sides that the writer defines, and so take the place of these.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from prml4.proof.core.families import fill
from prml4.proof.core.tree import ONE
from prml4.proof.homework import cues
from prml4.proof.homework.inference import light
from prml4.proof.meaning.events import letter_of
from prml4.proof.meaning.scope import Variable

_OF_ANY_CLASS = re.compile(r"[pP] \( \S*[yt]\S* = \S*C\S*_\{k\} ?[);]")
_POSTERIOR = re.compile(r"[pP] \( (?:\S+ = )?(?:\S*C\S*_\{[jk]\}|[jk]) \\mid")
_OTHER_MODEL = re.compile(r"(?i)student|laplac|cauchy|拉普拉斯|柯西|t\W*分布|\$\d ?\\Sigma")
_PRIOR = re.compile(r"[pP] \( (?:y|C|\\mathcal)(?:(?!\\mid)[^()])*\)")
_DENSITY = re.compile(r"[pP] \( \S*(?:x|phi)\S* \\mid")
_OF_CLASS_0 = re.compile(r"\$\\phi\$[^.。,，$]{0,30}(?:0|negative|负)")
_SPREADS = re.compile(r"\\(?:alpha|beta|sigma|tau|sim)")
_OTHER_NOISE = re.compile(
    r"(?i:lasso|laplac|logistic|poisson|sigmoid)|拉普拉斯|逻辑|泊松|\\sigma\s*\("
)


def of_classes(
    variables: dict[str, Variable], heads: str, formulas: str, text: str
) -> Iterator[str]:
    """Beside π_k or φ, μ_k and Σ, the prior and the density of a class are the usual ones, unless
    the writer gives them."""
    named = {light(name): name for name in variables}
    other = {*re.findall(r"y(?:_{[a-z]})? = (- 1|0)", formulas)} or {"0"}
    low = "-1" if other == {"- 1"} else "0"
    binary = len(other) == 1 and {r"\mu_1", r"\mu_{#}"} & named.keys() and r"1 - \phi" in formulas
    means = {"C_k": "_{k}"} if r"\mu_{#}" in named else {}
    if not means and {r"\mu_1", r"\mu_2"} <= named.keys() and not _OTHER_MODEL.search(text):
        means = {"C_1": "_1", "C_2": "_2"}
    if binary:
        means = {"y = 1": "_1", f"y = {low}": f"_{{{low}}}"}
    if not (_PRIOR.search(heads) or _OF_CLASS_0.search(text)):
        yield from [r"p(C_k) := \pi_k"] * (r"\pi_{#}" in named or r"\pi_{k}" in formulas)
        yield from [r"\phi \in (0, 1)", r"p(y = 1) := \phi"] * bool(binary)
        if binary and "y_{#}" in named:
            yield rf"p(y_i) := \phi^{{I(y_i = 1)}} (1 - \phi)^{{I(y_i = {low})}}"
    for code in (named[x] for x in ("y_{#,#}", "t_{#,#}") if x in named and r"\pi_{#}" in named):
        y, each = letter_of(code), f"^{{{fill(code, 'ik')}}}"  # a one-hot code picks one class
        yield from [rf"p({y}_i) := \prod_k \pi_k{each}"] * (
            not _PRIOR.search(heads.replace("C", ""))
        )
        yield from [rf"p({y}_i) := \prod_k p(C_k){each}"] * bool(_OF_ANY_CLASS.search(heads))
        for x in (x for x in ("x", r"\phi") if f"{x}_{{#}}" in named or f"p ( {x}_" in formulas):
            yield rf"p({x}_i \mid {y}_i) := \prod_k p({x}_i \mid C_k){each}"
    points = [named[name] for name in ("x", "x_{#}", r"\phi_{#}") if name in named]
    values = {*re.findall(r"[pP] \( \S*x\S* \\mid y(?:_\{[a-z]\})?( = 1| = 0| = - 1|)", heads)}
    labelled = re.search(r"\\mid y_\{[a-z]\} ?[);]", formulas)
    if points and labelled and values in ({" = 1", " = 0"}, {" = 1", " = - 1"}):
        x = points[0].partition("_")[0]  # the label of a point picks one of the writer's two
        factors = (rf"p({x}_i \mid y{value})^{{I(y_i{value})}}" for value in sorted(values))
        yield rf"p({x}_i \mid y_i) := {' '.join(factors)}"
    covariances = [name for plain, name in named.items() if plain in (r"\Sigma", r"\Sigma_{#}")]
    if not covariances and {r"\Sigma_1", r"\Sigma_2"} <= named.keys() and "C_1" in means:
        covariances = [] if cues.ALIKE.search(text) else [named[r"\Sigma_1"]]
    sizes = {variables[name].domain.shape[0] for name in covariances}
    points = [name for name in points if variables[name].domain.shape[0] in sizes]
    if points and means and len(covariances) == 1 and not _DENSITY.search(heads):
        mean = next(name for plain, name in named.items() if plain.startswith(r"\mu_"))
        x, mu = (name.partition("_")[0] for name in (points[0], mean))
        for event, index in means.items():
            moments = f"{mu}{index}, {re.sub('_.*', index, covariances[0])}"
            yield rf"p({x} \mid {event}) := \mathcal{{N}}({x} \mid {moments})"
        if binary and "y_{#}" in named and "#" not in covariances[0]:
            moments = f"I(y_i = 1) {mu}_1 + I(y_i = {low}) {mu}_{{{low}}}, {covariances[0]}"
            yield rf"p({x}_i \mid y_i) := \mathcal{{N}}({x}_i \mid {moments})"


def of_regression(variables: dict[str, Variable], heads: str, text: str) -> Iterator[str]:
    """Noise of precision β or variance σ², and a prior with α, m₀ and S₀, or τ², are Gaussian."""
    named = {light(name): name for name in variables}
    arrays = {
        plain: name for plain, name in named.items() if variables[name].domain.shape[0] != ONE
    }
    w = arrays.get("w") or arrays.get(r"\theta")
    if not w or _OTHER_NOISE.search(text) or _SPREADS.search(cues.described(text)):
        return
    scalars = named.keys() - arrays.keys()
    noise = [
        x for name, x in ((r"\beta", r"\beta^{-1}"), (r"\sigma", r"\sigma^2")) if name in scalars
    ]
    if len(noise) == 1 and not re.search(r"[pP] \( \S*[ty]\S* \\mid", heads):
        for target, design, row in (("t", r"\Phi", r"\phi_{#}"), ("y", "X", "x_{#}")):
            if target in arrays and design in arrays:
                t, mean = arrays[target], f"{arrays[design]} {w}"
                yield rf"p({t} \mid {w}) := \mathcal{{N}}({t} \mid {mean}, {noise[0]} I)"
            elif row in arrays and f"{target}_{{#}}" in scalars:
                t, x = f"{target}_i", arrays[row].replace("#", "i")
                yield rf"p({t} \mid {x}; {w}) := \mathcal{{N}}({t} \mid {w}^T {x}, {noise[0]})"
    priors = [
        rf"0, {x} I"
        for name, x in ((r"\alpha", r"\alpha^{-1}"), (r"\tau", r"\tau^2"))
        if name in scalars
    ]
    priors += [f"{arrays['m_0']}, {arrays['S_0']}"] if {"m_0", "S_0"} <= arrays.keys() else []
    if len(priors) == 1 and not re.search(rf"[pP] \( {re.escape(w)}(?! \\mid \S*[tyD])", heads):
        yield rf"p({w}) := \mathcal{{N}}({w} \mid {priors[0]})"


def of_labels(heads: str, formulas: str, text: str) -> Iterator[str]:
    """Once p(y = 1 | x) is given, that of a point's own label is as in PRML (4.89)."""
    given = re.search(r"[pP] \( ([yt])(?:_\{\w\})? = [01] \\mid", heads)
    if not given or re.search(rf"[pP] \( {given[1]}(?:_\{{\w\}})? \\mid", heads):
        return
    y = given[1]
    sets = re.findall(rf"\b{y}\S* ?\\in ?\\\{{(.*?)\\\}}", text)
    if cues.SIGNED.search(text) or {x for held in sets for x in held} - {*"01, "}:
        return
    if set(re.findall(rf"\b{y}(?:_\{{\w\}})? = (- 1|\w)(?= \\mid|\))", formulas)) - {*"01", y}:
        return
    label = rf"[pP] \( (?:{y} = )?({y}_\{{[a-z]\}}) \\mid ([^()]*)\)"
    for own, rest in dict.fromkeys(re.findall(label, formulas)):
        one = rf"p({y} = 1 \mid {rest})"
        yield rf"p({own} \mid {rest}) := {one}^{{{own}}} (1 - {one})^{{1 - {own}}}"


def of_codes(variables: dict[str, Variable], heads: str, formulas: str) -> Iterator[str]:
    """A one-hot code picks the posterior of a point's own class, as in PRML (4.107)."""
    codes = [x for x in (r"\check{y}_{#,#}", "t_{#,#}", "y_{#,#}") if x in variables]
    if not (codes and _POSTERIOR.search(formulas)) or re.search(r"[pP] \(", heads):
        return
    if re.search(r"\^\{[A-Z]-1\}", formulas):  # the classes may be taken to end too soon
        return
    label = rf"[pP] \( ({letter_of(codes[0])}_\{{([nmi])\}}) \\mid ([^()]*)\)"
    for own, i, rest in dict.fromkeys(re.findall(label, formulas)):
        power = fill(codes[0], (i, "k"))
        yield rf"p({own} \mid {rest}) := \prod_k p(C_k \mid {rest})^{{{power}}}"

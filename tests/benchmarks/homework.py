"""Time homework of 30 steps and of ten times as many, or count the verdicts on people's files.

Run `python -m tests.benchmarks.homework`, with the files of any write-ups after it.
"""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path

from prml4 import documents
from prml4.cli.checking import check_passages

# Ten steps, with a definition, a condition and two consequences. No two copies are alike.
PROBLEM = r"""
Let $J(w) = \frac{C}{2}\|y - Xw\|^2 + \frac\lambda2 w^Tw$. Then
$$\begin{aligned}
J(w) &= \frac{C}{2}(y - Xw)^T(y - Xw) + \frac\lambda2 w^Tw \\
&= \frac{C}{2}(y^Ty - 2w^TX^Ty + w^TX^TXw) + \frac\lambda2 w^Tw \\
\nabla_w J &= -CX^T(y - Xw) + \lambda w \\
&= CX^TXw - CX^Ty + \lambda w \\
&= (CX^TX + \lambda I)w - CX^Ty
\end{aligned}$$
Setting this to zero gives
$$(CX^TX + \lambda I)w = CX^Ty \Rightarrow w = C(CX^TX + \lambda I)^{-1}X^Ty$$
For the second part,
$$\frac{d}{da}\ln\sigma(Ca) = \frac{C\sigma(Ca)(1-\sigma(Ca))}{\sigma(Ca)} = C(1-\sigma(Ca))
= C\sigma(-Ca)$$
"""
GROUPS = {"definition": "taken", "condition": "taken", "unchecked": "left", "error": "left"}


def time_homework(copies, first):
    problems = (
        f"## Problem {i}" + PROBLEM.replace("C", f" {i}") for i in range(first, first + copies)
    )
    text = "\n".join(problems)
    start = time.perf_counter()
    steps = [found.step for found in check_passages(documents.read("a.md", text)) if found.step]
    print(f"| {len(steps)} | {time.perf_counter() - start:.2f} s |")
    return len(steps) == 10 * copies and all(step.ok for step in steps)


def count(paths):
    """Only displayed formulas count. Each refutation and error is printed, to be read."""
    total = Counter()
    for path in paths:
        passages = documents.read_file(path)
        shown = {
            place for p in passages if getattr(p, "kind", "") == "display" for place in p.locations
        }
        counts = Counter()
        for found in check_passages(passages):
            verdict = found.step.verdict if found.step else None
            if verdict == "refuted" or found.role == "error":
                print(f"{path}:{found.location.line}: {found.role}: {found.latex}")
            group = {"refuted": "refuted", "undecided": "left"}.get(
                verdict, "hold" if verdict else ""
            )
            if group := group or GROUPS.get(found.role):
                counts[group if found.location in shown else f"inline {group}"] += 1
        print(path, dict(counts), flush=True)
        total += counts
    judged = total["hold"] + total["refuted"]
    print(dict(total), f"judged {judged} of {judged + total['left']}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    if files := parser.parse_args().files:
        return count(files)
    print("| Steps | Time |\n|--:|--:|")
    return int(not all([time_homework(3, first=2), time_homework(30, first=5)]))


if __name__ == "__main__":
    sys.exit(main())

import random

import pytest

from prml4 import documents
from prml4.documents.findings import Finding
from prml4.documents.macros import Macros
from tests.cli.running import cell, notebook


def outline(name, text, *kinds):
    """Each passage as its kind and its text on one line, and each finding as its role and code."""
    found = [
        (item.role, item.message.code)
        if isinstance(item, Finding)
        else (item.kind, item.text if item.kind == "prose" else " ".join(item.text.split()))
        for item in documents.read(name, text)
    ]
    return [pair for pair in found if not kinds or pair[0] in kinds]


def test_passages_come_in_order_with_their_lines():
    text = (
        "\\documentclass{article}\\hypersetup{a=b}\\newcommand{\\w}{\\mathbf{w}}\n"
        "\\begin{document}\\section*{Exercise 4.4}\n"
        "Let % a remark\n\\emph{now} $\\w=0$.\n\n"
        "\\noindent Then\\label{a}\n\\[\n1 = 1\\]\n\\end{document} $$2 = 2$$"
    )
    found = documents.read("a.tex", text)
    assert [(p.kind, p.text, [at.line for at in p.locations]) for p in found] == [
        ("heading", "Exercise 4.4", [2]),
        ("prose", "Let now", [3]),
        ("inline", r"\mathbf{w}=0", [4]),
        ("prose", ".\n\nThen", [4]),
        ("display", "\n1 = 1", [7, 8]),
    ]


@pytest.mark.parametrize(
    ("name", "text", "title", "exercise", "level"),
    [
        ("a.tex", r"\section{4.6}", "4.6", "4.6", 2),
        ("a.tex", r"\subsection*{Exercise~4.16 $\star$}", r"Exercise 4.16 $\star$", "4.16", 3),
        ("a.tex", r"\paragraph{4.5} Recall", "4.5", "4.5", 5),
        ("a.tex", r"\begin{enumerate}\item[4.6] We", "4.6", "4.6", None),
        ("a.tex", r"\item[\textbf{4.6}] We", "4.6", "4.6", None),
        ("a.tex", r"\begin{exercise}{4.6} We", "Exercise 4.6", "4.6", None),
        ("a.tex", r"\begin{problem}[Bishop 4.6] We", "Bishop 4.6", "4.6", None),
        ("a.tex", r"\begin{problem} We", "Problem", None, None),
        ("a.tex", r"\problem{4.6}", "Exercise 4.6", "4.6", None),
        ("a.tex", r"\def\q#1{\section*{习题 4.#1}}\q{6}", "习题 4.6", "4.6", 2),
        ("a.tex", r"\noindent\textbf{4.13.} Here", "4.13.", "4.13", None),
        ("a.tex", r"{\bf Problem 4.2} Here", "Problem 4.2", "4.2", None),
        ("a.md", "## 第 4.4 题", "第 4.4 题", "4.4", 2),
        ("a.md", "## Solution to 4.4", "Solution to 4.4", "4.4", 2),
        ("a.md", "# 4.17 softmax 的导数", "4.17 softmax 的导数", "4.17", 1),
        ("a.md", "# Problem 2 (PRML 4.3)", "Problem 2 (PRML 4.3)", "4.3", 1),
        ("a.md", "Ex. 4.9\n---\n", "Ex. 4.9", "4.9", 2),
        ("a.md", "**4.6** 目标值取", "4.6", "4.6", None),
        ("a.md", "**Solution.**\n", "Solution.", None, None),
        ("a.md", "Words.\n习题 4.6\nWords.", "习题 4.6", "4.6", None),
        ("a.md", "Exercise 4.6. Show it.", "Exercise 4.6", "4.6", None),
        ("a.md", "4.2\n", "4.2", "4.2", None),
        ("a.md", "## 4.1 Discriminant functions", "4.1 Discriminant functions", None, 2),
        ("a.md", "### 4.1.7 The perceptron", "4.1.7 The perceptron", None, 3),
        ("a.md", "## Equation (4.16)", "Equation (4.16)", None, 2),
    ],
)
def test_a_heading(name, text, title, exercise, level):
    (found,) = [p for p in documents.read(name, text) if p.kind == "heading"]
    assert (found.text, found.options, found.level) == (title, (exercise,) * bool(exercise), level)


@pytest.mark.parametrize(
    "text",
    [
        "(4.16)",
        "Exercise 4.6 shows it.",
        "习题 4.5 的结论",
        "- 4.16：凸性",
        "$x$ 4.6",
        "**Let** $x$",
    ],
)
def test_what_is_no_heading(text):
    assert outline("a.md", text, "heading") == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", ":::{math}\n:label: one\na = 2b\n:::"),
        ("a.md", "```{math} a = 2b\n```"),
        ("a.md", "````{note}\n```math\na = 2b\n```\n````"),
        ("a.md", ":::{admonition} Title\n$$a = 2b$$\n:::"),
        ("a.md", "{math}`a = 2b`"),
        ("a.md", "$`a = 2b`$"),
        ("a.md", "# Why $a = 2b$"),
        ("a.md", "<center>$$a = 2b$$</center>"),
        ("a.Rmd", "---\nheader-includes:\n - \\def\\b{2b}\n---\n```{r}\nx = d$y\n```\n$$a = \\b$$"),
        ("a.qmd", "::: {.callout-note}\n$$a = 2b$$ {#eq-one}\n:::"),
        ("a.tex", r"\begin{empheq}[box=\fbox]{align} a = 2b \end{empheq}"),
        ("a.tex", r"\begin{math} a = 2b \end{math}"),
        ("a.tex", r"\newenvironment{e}{\begin{align}}{\end{align}}\begin{e} a = 2b \end{e}"),
        ("a.tex", r"\newenvironment{e}[1][]{#1\[}{\]}\begin{e}[Step] a = 2b \end{e}"),
        ("a.tex", r"\newcommand{\sol}[1]{\textcolor{blue}{#1}}\sol{So \[a = 2b\]}"),
        ("a.tex", r"\def\[{\begin{equation}}\[a = 2b\]"),
        ("a.tex", r"\ensuremath{a = 2b}"),
        ("a.ipynb", notebook(cell("raw", "$$a = 2b$$"))),
        ("a.ipynb", notebook(cell("raw", "a = 2b"))),
        ("a.ipynb", notebook(cell("code", "\n%%latex\n\\[a = 2b\\]"))),
        ("", notebook(cell("markdown", "$$a = 2b$$"))),
        ("", "a = 2b"),
    ],
)
def test_a_formula_is_found(name, text):
    found = outline(name, text, "display", "inline", "note", "error")
    assert [latex for _, latex in found] == ["a = 2b"]


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("a.tex", r"\begin{mine} a = 2b \end{mine}", "file-stray"),
        ("a.tex", r"$x$ \mine{\alpha \le \beta}", "file-stray"),
        ("a.tex", r"\begin{verbatim}$$a = 2b$$\end{verbatim}", "file-code"),
        ("a.md", "```latex\na = 2b\n```", "file-code"),
        ("a.md", "$a = 2b", "file-stray"),
        ("a.md", "![](https://latex.codecogs.com/svg?a=2b)", "file-picture"),
        ("a.ipynb", notebook(cell("code", "Math('a = 2b')")), "notebook-in-code"),
    ],
)
def test_a_formula_that_cannot_be_taken_is_listed_with_its_cause(name, text, code):
    assert outline(name, text, "note") == [("note", code)]


def test_pasted_text_has_formulas_between_its_words():
    text = "Exercise 4.7\nFirst we have\na = b\n= c % why\nd = e\nwhere x is real，所以 f = g"
    assert outline("", text) == [
        ("heading", "Exercise 4.7"),
        ("prose", "First we have"),
        ("display", r"a = b = c % why \\ d = e"),
        ("prose", "where"),
        ("inline", "x"),
        ("prose", "is real，所以"),
        ("display", "f = g"),
    ]


def test_a_macro_keeps_the_lines_of_its_argument():
    (found,) = documents.read("a.tex", "\\def\\e#1#2{\\[#2\\]}\\e{\n}{a % why\n= b}")
    assert (found.text, [at.line for at in found.locations]) == ("a % why\n= b", [2, 3])


def test_macros_come_from_files_within_the_folder(tmp_path):
    (tmp_path / "work/sub").mkdir(parents=True)
    (tmp_path / "outside.tex").write_text(r"\def\c{3}")
    (tmp_path / "work/link.tex").symlink_to(tmp_path / "outside.tex")
    (tmp_path / "work/mine.sty").write_text(r"\def\a{1}")
    (tmp_path / "work/sub/more.tex").write_text(r"\input{sub/more}\def\b{2} $$1 = 2$$")
    text = r"\usepackage{bm,mine}\input{sub/more}\input{../outside}\include{link}\[\a\b\c\]"
    (tmp_path / "work/a.tex").write_text(text)
    *notes, formula = documents.read_file(tmp_path / "work/a.tex")
    assert [note.message.code for note in notes] == ["file-included", *["file-not-beside"] * 2]
    assert formula.text == r"12\c"


def doubling(base):
    names = [f"\\m{chr(97 + i // 26)}{chr(97 + i % 26)}" for i in range(31)]
    bodies = [base, *(name * 2 for name in names[:-1])]
    return "".join(f"\\def{n}{{{body}}}" for n, body in zip(names, bodies, strict=True)), names[-1]


@pytest.mark.parametrize("base", ["", "x"])
def test_a_macro_that_explodes_costs_only_its_formulas(base):
    definitions, name = doubling(base)
    found = outline("a.tex", definitions + f"$${name} = 1$$" * 20 + "$$a = a$$")
    assert found == [("error", "macro-endless")] * 20 + [("display", "a = a")]


OPENERS = [
    r"\[", "<!--", r"\begin{align}", r"\begin{aligned}", r"\(", r"\iffalse ", r"\def\a{",
    r"\textbf{", r"\item[", r"\begin{verbatim}", "\n```{note}\n", r"\section{", r"$\text{",
]  # fmt: skip


@pytest.mark.parametrize("name", ["a.tex", "a.md"])
@pytest.mark.parametrize("opener", OPENERS)
def test_unclosed_openers_take_work_in_proportion_to_their_number(monkeypatch, name, opener):
    spent, spend = [], Macros.spend
    monkeypatch.setattr(Macros, "spend", lambda self, n: (spent.append(n), spend(self, n)))
    documents.read(name, opener * 20_000)
    assert len(spent) < 300_000


def test_a_long_document_is_not_taken_for_an_intricate_one():
    body = "\\bfseries Words \\begin{proof} [0, 1) $$a = b$$ \\end{proof}\n" * 30
    text = "\\newcommand{\\answer}[1]{#1}" + f"\\answer{{{body}}}\n" + body + "word " * 30_000
    assert outline("a.tex", text, "display", "error") == [("display", "a = b")] * 60


@pytest.mark.parametrize(
    ("text", "name", "number"),
    [
        ("**姓名：** 张三　学号：007", "张三", "007"),
        ("Name: Li Si, Student ID: 12", "Li Si", "12"),
        ("姓名 | Name:\n\n学号 | Number: 5", "", "5"),
        ("\\author{Li}\nThe number of points: 5", "Li", ""),
    ],
)
def test_the_writer_is_named(text, name, number):
    assert documents.read("a.md", text)[0].data == {"name": name, "number": number}


def test_a_task_from_another_version_of_the_book_is_not_the_students_work():
    cells = [
        cell("markdown", "# 4.2 Least squares"),
        cell("markdown", "## The task", "part-task"),
        cell("markdown", "$$a = 0$$"),
        cell("markdown", "$$b = 0$$") | {"id": "3f2b8c1e-0000-4000-8000-000000000000"},
        cell("markdown", "## Try it", "part-try"),
    ]
    assert outline("a.ipynb", notebook(*cells), "exercise", "display", "note", "error") == [
        ("exercise", "4.2"),
        ("display", "b = 0"),
        ("note", "notebook-stated"),
        ("error", "notebook-not-attempted"),
    ]


def test_no_mixture_of_markup_breaks_the_reader():
    marks = r"$ $$ { } [ ] \] \) % # #1 ** ` \a \\ = x 4.6 > \let \input"
    pieces = [*OPENERS, *marks.split()]
    pieces += [r"\newcommand", r"\newenvironment", r"\problem", r"\end{align}", "\n", " ", "\\"]
    choices = random.Random(0).choices
    for name in ("a.tex", "a.md", "") * 400:
        text = "".join(choices(pieces, k=12))
        for found in documents.read(name, text):
            places = [found.location] if isinstance(found, Finding) else found.locations
            assert all(1 <= (at.line or 1) <= text.count("\n") + 2 for at in places), text
            if getattr(found, "kind", "") in ("display", "inline"):
                assert len(places) == found.text.count("\n") + 1, text

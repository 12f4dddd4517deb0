"""The course's own source code on show: a listing, a diff, or a whole model."""

import difflib
import inspect
import itertools
import re
import textwrap
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from helpers.aliases import forward
from helpers.kit.markup import PRE, Shown, escape, paragraph, rgba, rich

__getattr__ = forward(__name__)

# A long line wraps between words, where Jupyter's own style would break it in the middle of one.
# Only a word that is too long for a line of its own is broken.
WRAPS = "white-space:pre-wrap;overflow-wrap:anywhere"
LISTING = f"{PRE};{WRAPS};overflow-x:auto;max-width:66em;line-height:1.35"
SHORT_LINE = 50  # characters, which fit any notebook
# The names that Jupyter's themes give to the editor's colours.
THEMED = {
    Keyword: "keyword",
    Operator.Word: "keyword",
    Name.Function: "def",
    Name.Class: "def",
    Name.Builtin: "builtin",
    String: "string",
    Number: "number",
    Comment: "comment",
}


def source(*objects: Any) -> Shown:
    """The source of functions, classes or modules, highlighted."""
    code = "\n\n\n".join(map(_text, objects))
    return Shown(code, listing(code))


def browse(package: ModuleType) -> Shown:
    """A package's docstring, and then each file that it names, folded, in that order."""
    guide, folder = inspect.getdoc(package) or "", Path(inspect.getfile(package)).parent
    markup = "".join(paragraph(rich(part)) for part in re.split(r"\n(?=\n|\d+\. )", guide))
    for name in dict.fromkeys(re.findall(r"\w+\.py\b", guide)):
        code = (folder / name).read_text(encoding="utf-8")
        path = f"{package.__name__.replace('.', '/')}/{name}"
        label = f"<code>{path}</code> ({len(code.splitlines())} lines)"
        markup += f'<details><summary style="cursor:pointer">{label}</summary>'
        markup += f"{listing(code)}</details>"
    return Shown(guide, markup)


def listing(code: str) -> str:
    """HTML for Python code, in the colours of the notebook's own cells."""
    runs = itertools.groupby(PythonLexer().get_tokens(code), key=lambda token: _role(token[0]))
    plain = coloured = ""
    for role, tokens in runs:
        text = "".join(words for _, words in tokens)
        plain += text
        coloured += "\n".join(_coloured(part, role) for part in text.split("\n"))
    body = "\n".join(map(_hanging, plain.split("\n"), coloured.split("\n")))
    return f'<pre style="{LISTING}">{body.rstrip()}</pre>'


def _coloured(text: str, role: str) -> str:
    style = f"color:var(--jp-mirror-editor-{role}-color)"
    return f'<span style="{style}">{escape(text)}</span>' if role and text else escape(text)


def _hanging(line: str, markup: str) -> str:
    """If a line has to wrap, the rest of it stands further in than its start."""
    if len(line) <= SHORT_LINE:
        return markup
    indent = f"{0.6 * (len(line) - len(line.lstrip('+- ')) + 6):.1f}em"
    style = f"display:inline-block;padding-left:{indent};text-indent:-{indent}"
    return f'<span style="{style}">{markup}</span>'


@cache
def _role(token: Any) -> str:
    return next((role for kind, role in THEMED.items() if token in kind), "")


def diff(before: Any, after: Any) -> Shown:
    """The lines removed (-) and added (+) between two functions, classes or strings."""
    old, new = _text(before).splitlines(), _text(after).splitlines()
    # The first lines are compared apart, so that a renamed class or function still heads the diff.
    lines = _changes(old[:1], new[:1]) + _changes(old[1:], new[1:])
    wash = {"-": rgba("red", 0.18), "+": rgba("green", 0.18), " ": "transparent"}
    markup = "".join(
        f'<div style="background-color:{wash[line[0]]}">{_hanging(line, escape(line))}</div>'
        for line in lines
    )
    return Shown("\n".join(lines), f'<pre style="{LISTING}">{markup}</pre>')


def _changes(old: list[str], new: list[str]) -> list[str]:
    lines = []
    for tag, i, j, k, m in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            lines += ["  " + line for line in old[i:j]]
        else:
            lines += ["- " + line for line in old[i:j]] + ["+ " + line for line in new[k:m]]
    return lines


def _text(thing: Any) -> str:
    return textwrap.dedent(thing if isinstance(thing, str) else inspect.getsource(thing)).strip()

"""The parts of a verdict: the steps of a check, a failed test, a diff, a comment."""

from collections.abc import Sequence

from helpers.kit.code import LISTING
from helpers.kit.markup import Shown, escape, paragraph, preformatted, rgba, rich
from helpers.pull_request.files import Files, changed, unified_diff
from helpers.pull_request.runner import Failure

MAX_PLACES = 6
WASH = {"-": rgba("red", 0.18), "+": rgba("green", 0.18), "@": rgba("grey", 0.15)}


def words(text: str) -> Shown:
    return Shown(text, paragraph(rich(text)))


def titled(title: str, text: str) -> Shown:
    return Shown(f"{title}:\n{text}", paragraph(f"<b>{rich(title)}</b>{preformatted(text)}"))


def joined(parts: Sequence[Shown]) -> Shown:
    return Shown("\n".join(part.text for part in parts), "".join(part.markup for part in parts))


def folded(title: str, inner: Shown) -> Shown:
    label = f'<summary style="cursor:pointer">{rich(title)}</summary>'
    return Shown(f"{title}:\n{inner.text}", f"<details>{label}{inner.markup}</details>")


def steps(names: Sequence[str], done: int) -> Shown:
    """A checklist whose first `done` steps hold. The check stopped at the next one."""
    marks = [*["yes"] * done, "no", *["not run"] * len(names)]
    signs = {"yes": "✓", "no": "✗", "not run": "·"}
    text, markup = [], ""
    for name, mark in zip(names, marks):
        text.append(f"[{mark}] {name}")
        sign = f'<span title="{mark}" style="display:inline-block;width:1.4em">{signs[mark]}</span>'
        markup += f'<div style="opacity:{0.6 if mark == "not run" else 1}">{sign}{rich(name)}</div>'
    return Shown("\n".join(text), paragraph(markup))


def failure(failed: Failure) -> Shown:
    lines = [*failed.places[-MAX_PLACES:], failed.error.strip()]
    title = f"`{failed.test}` failed" if failed.test else "No test could run"
    return titled(title, "\n".join(lines))


def diff(before: Files, after: Files, context: int = 3) -> Shown:
    """Each changed file under its name, with removed lines in red and added ones in green."""
    parts = []
    for name, text in sorted(changed(before, after).items()):
        lines = unified_diff(before, {name: text}, context).removesuffix("\n").split("\n")[2:]
        rows = "".join(
            f'<div style="background-color:{WASH.get(line[0], "transparent")}">{escape(line)}</div>'
            for line in lines
        )
        heading = paragraph(f"<b>{escape(name)}</b>{'' if name in before else ' (new)'}")
        parts.append(
            Shown("\n".join([name, *lines]), f'{heading}<pre style="{LISTING}">{rows}</pre>')
        )
    return joined(parts)

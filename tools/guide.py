"""Fill the marked blocks of docs/teaching.md: the plans, and each notebook's minutes.

python -m tools.guide
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tools.minutes import EXERCISE, OPENING, section_minutes
from tools.sources import SOURCES, built_path, chosen, prose, read_source

GUIDE = Path(__file__).parents[1] / "docs" / "teaching.md"
BLOCK = re.compile(r"(<!-- computed: (.+?) -->\n).*?(<!-- end -->)", re.S)
LEAST_TALK = 5  # minutes


class Section(NamedTuple):
    heading: str  # such as "Part 3. A detector"
    minutes: int
    exercises: list[str]  # their headings

    @property
    def optional(self) -> bool:
        return self.heading.startswith("Optional")


class Work(NamedTuple):
    """Time in a notebook: the sections named, or else its core, less the titles in `skip`."""

    notebook: str
    only: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()


class Sprint(NamedTuple):
    """A set of the review lab, against the clock."""

    title: str


class Fixed(NamedTuple):
    what: str
    minutes: int


class Talk(NamedTuple):
    """A plan's talks share whatever time is left, so a lesson can change by a minute."""

    what: str = "Talk: the lesson's questions"


class Plan(NamedTuple):
    slot: int
    steps: list[Work | Sprint | Fixed | Talk]


LESSONS, LAB = ["01", "02", "03", "04", "05"], "06"
REAL = "Against the real thing"
CUTS = {  # what to drop when late, in order
    "01": (REAL, "A full key", "What happened next"),
    "02": ("Groups by slicing", "The last-shape check"),
    "03": ("The price of a full key", "The size of the matrix"),
    "04": ("Pack by hand", "The missing bytes"),
    "05": (
        REAL,
        "The test that would have caught it",
        "Alive, but changed",
        "Read the real change",
    ),
}
WELCOME, SET_UP = Fixed("Welcome", 5), Fixed("Welcome, and mend any set-up", 10)
BREAK, LUNCH = Fixed("Break", 15), Fixed("Lunch", 60)
PRACTICE = Work(LAB, (OPENING,))
CHECKLISTS = Work(LAB, ("Five lessons, one question", "The five checklists"))
OWN_PATCH = "In pairs, review a patch from your own work against a handout's checklist"
MEETINGS = {lesson: Plan(90, [WELCOME, Work(lesson), Talk()]) for lesson in LESSONS}
SERIES = [
    Plan(90, [WELCOME, Work("00"), PRACTICE, Work(LAB, ("Set A",)), Talk()]),
    *MEETINGS.values(),
    Plan(90, [WELCOME, Work(LAB, ("Set B",)), CHECKLISTS, Fixed(OWN_PATCH, 20), Talk()]),
]
PLANS = {
    "one lesson": MEETINGS["01"],
    "three hours": Plan(
        180,
        [
            SET_UP,
            Work("01", skip=CUTS["01"][:2]),
            Talk(),
            BREAK,
            Work("05", skip=CUTS["05"][:2]),
            Talk(),
        ],
    ),
    "three hours from cold": Plan(
        180,
        [
            Fixed("Welcome, and install", 20),
            Work("00"),
            BREAK,
            Work("01"),
            Talk(),
            Work("01", ("Optional: your own code",)),
            Fixed("In pairs, try `find_stale` on an object from your own work", 15),
            Talk("Talk: what the pairs found"),
        ],
    ),
    "first day": Plan(
        450,
        [
            SET_UP,
            Work("00"),
            PRACTICE,
            Sprint("Set A"),
            BREAK,
            Work("01"),
            Talk(),
            LUNCH,
            Work("02"),
            Talk(),
            BREAK,
            Work("03"),
            Talk(),
            Fixed("Compare the three caches: what each stored, saved and forgot", 30),
        ],
    ),
    "second day": Plan(
        420,
        [
            WELCOME,
            Work("04"),
            Talk(),
            BREAK,
            Work("05"),
            Talk(),
            LUNCH,
            Work("05", ("Optional: your own code", "Optional: train with it, and find a leak")),
            Work("04", ("Optional: your own model",)),
            Fixed("Learners' own `.tflite` files, or more optional sections", 25),
            Sprint("Set B"),
            CHECKLISTS,
            Talk("Talk: the two sets"),
            BREAK,
            Fixed(OWN_PATCH, 60),
        ],
    ),
}


def title_of(heading: str) -> str:
    return re.sub(r"^(Part|Exercise) \d+\. ", "", heading)


@cache
def sections(notebook: str) -> dict[str, Section]:
    """A notebook's sections, by title."""
    read = read_source(chosen([notebook])[0])
    text = "\n".join(cell.source for cell in prose(read))
    bodies = re.split(r"^## .*", text, flags=re.M)
    return {
        title_of(heading): Section(heading, minutes, re.findall("^### (Exercise .*)", body, re.M))
        for (heading, minutes), body in zip(section_minutes(read).items(), bodies, strict=True)
    }


def find(notebook: str, title: str) -> Section:
    """The section with this title. An exercise counts as a section of its one cell."""
    found = sections(notebook)
    headings = [heading for section in found.values() for heading in section.exercises]
    known = {title_of(heading): Section(heading, EXERCISE, []) for heading in headings} | found
    if title not in known:
        raise ValueError(f"tools/guide.py names {title!r}, which notebook {notebook} lacks.")
    return known[title]


def name_of(notebook: str) -> str:
    if notebook in LESSONS:
        return f"Lesson {int(notebook)}"
    return "Review lab" if notebook == LAB else f"Notebook {notebook}"


def timed(step: Work | Sprint | Fixed) -> Fixed:
    if isinstance(step, Fixed):
        return step
    if isinstance(step, Sprint):
        what = f"{name_of(LAB)}: *{step.title}*, at {EXERCISE} minutes a patch"
        return Fixed(what, EXERCISE * len(find(LAB, step.title).exercises))
    core = [section for section in sections(step.notebook).values() if not section.optional]
    taken = [find(step.notebook, title) for title in step.only] or core
    saved = sum(find(step.notebook, title).minutes for title in step.skip)
    what = name_of(step.notebook)
    for lead, titles in [(": ", step.only), (", without ", step.skip)]:
        if titles:
            what += lead + " and ".join(f"*{title}*" for title in titles)
    return Fixed(what, sum(section.minutes for section in taken) - saved)


def schedule(plan: Plan) -> list[Fixed]:
    """Each step with its minutes, which add up to the slot."""
    busy = [timed(step) for step in plan.steps if not isinstance(step, Talk)]
    spare, talks = plan.slot - sum(step.minutes for step in busy), len(plan.steps) - len(busy)
    if not talks or spare < LEAST_TALK * talks:
        raise ValueError(
            f"A plan of {plan.slot} minutes leaves {spare} to talk. "
            f"Cut it in tools/guide.py: {'; '.join(step.what for step in busy)}."
        )
    shares = ((spare + i) // talks for i in range(talks))
    return [Fixed(s.what, next(shares)) if isinstance(s, Talk) else timed(s) for s in plan.steps]


def table(header: str, rows: list[tuple[object, ...]]) -> str:
    """A Markdown table, with its columns of numbers to the right."""
    rule = "|".join("--:" if isinstance(value, int) else "---" for value in rows[0])
    lines = [f"| {' | '.join(map(str, row))} |" for row in rows]
    return "\n".join([f"| {header} |", f"|{rule}|", *lines])


def by_section(work: Work) -> list[Fixed]:
    """A lesson's core, one step to a section, with the cuts that are made and those in reserve."""
    reserve = [title for title in CUTS[work.notebook] if title not in work.skip]
    steps = []
    for title, section in sections(work.notebook).items():
        if section.optional:
            continue
        if title in work.skip:
            steps.append(Fixed(f"**Skip** {section.heading}", 0))
            continue
        cut = [heading for heading in section.exercises if title_of(heading) in work.skip]
        what = f"**{name_of(work.notebook)}:** {title}" if title == OPENING else section.heading
        tasks = [f"**skip** {each}" if each in cut else each for each in section.exercises]
        what = "<br>".join([what, *tasks])
        if late := [each for each in reserve if each in [title, *map(title_of, tasks)]]:
            what += f" (**if late,** skip {'it' if title in late else ' and '.join(late)})"
        steps.append(Fixed(what, section.minutes - EXERCISE * len(cut)))
    return steps


def run_sheet(plan: Plan) -> list[Fixed]:
    """The schedule, with each lesson's core opened out into its sections."""
    steps = []
    for step, whole in zip(plan.steps, schedule(plan), strict=True):
        steps += by_section(step) if isinstance(step, Work) and not step.only else [whole]
    return steps


def timetable(steps: list[Fixed]) -> str:
    rows: list[tuple[object, ...]] = []
    clock = 0
    for what, minutes in steps:
        rows.append((f"{clock // 60}:{clock % 60:02}", minutes, what))
        clock += minutes
    rows.append((f"{clock // 60}:{clock % 60:02}", f"**{clock}**", "**End**"))
    return table("Start | Minutes | What", rows)


def series() -> str:
    rows: list[tuple[object, ...]] = []
    for i, plan in enumerate(SERIES, 1):
        steps = zip(plan.steps, schedule(plan))
        words = [f"{'Talk' if isinstance(s, Talk) else t.what} ({t.minutes})." for s, t in steps]
        rows.append((i, " ".join(words), plan.slot))
    return table("Meeting | What, with its minutes | In all", rows)


def overview() -> str:
    rows: list[tuple[object, ...]] = []
    for source in SOURCES:
        notebook = source.name[:2]
        extra = sum(each.minutes for each in sections(notebook).values() if each.optional)
        link = f"[{name_of(notebook)}](../notebooks/{built_path(source).name})"
        rows.append((link, f"`{source.stem}`", timed(Work(notebook)).minutes, extra))
    return table("Notebook | File | Core, minutes | Optional, minutes", rows)


def outline(notebook: str) -> str:
    """The core with a running total, to pace a room by; the optional sections; and the cuts."""
    rows: list[tuple[object, ...]] = []
    clock, optional = 0, []
    for section in sections(notebook).values():
        if section.optional:
            optional.append(f"{section.heading.removeprefix('Optional: ')} ({section.minutes})")
        else:
            clock += section.minutes
            rows.append((section.heading, "; ".join(section.exercises), section.minutes, clock))
    parts = [table("Section | Exercises | Minutes | Done by", rows)]
    if optional:
        parts.append(f"**Optional, with minutes:** {'; '.join(optional)}.")
    if cuts := {title: find(notebook, title).minutes for title in CUTS.get(notebook, ())}:
        listed = ", then ".join(f"*{title}* ({saved} minutes)" for title, saved in cuts.items())
        parts.append(f"**When late,** skip {listed}.")
    return "\n\n".join(parts)


def filled(text: str) -> str:
    blocks = {"overview": overview(), "series": series()}
    blocks |= {name: timetable(schedule(plan)) for name, plan in PLANS.items()}
    # This plan starts with cuts, so the notes' running totals cannot pace it.
    blocks["three hours"] = timetable(run_sheet(PLANS["three hours"]))
    blocks |= {source.name[:2]: outline(source.name[:2]) for source in SOURCES}

    def fill(block: re.Match[str]) -> str:
        if block[2] not in blocks:
            raise ValueError(f"{GUIDE.name} asks for {block[2]!r}, not one of {', '.join(blocks)}.")
        if "<!-- computed:" in block[0].removeprefix(block[1]):  # or the prose between would go
            raise ValueError(f"In {GUIDE.name}, the block {block[2]!r} lacks its {block[3]}.")
        return f"{block[1]}\n{blocks[block[2]]}\n\n{block[3]}"

    return BLOCK.sub(fill, text)


def main() -> None:
    GUIDE.write_text(filled(GUIDE.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
    print("filled", GUIDE.name)


if __name__ == "__main__":
    main()

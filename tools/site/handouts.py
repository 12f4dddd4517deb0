"""A sheet for each lesson, and the key to every prediction."""

from pathlib import Path

from tools.site import cells, write
from tools.site.glossary import terms
from tools.site.lessons import Lesson


def build(lessons: list[Lesson], site: Path) -> None:
    for lesson in lessons:
        if lesson.closing:
            picture = cells.picture(lesson.cover) if lesson.cover else ""
            page = cells.render("handout.html", lesson=lesson, picture=picture, terms=terms(lesson))
            write(site / "handouts" / f"{lesson.stem}.html", page)
    asking = [lesson for lesson in lessons if lesson.of_kind("question")]
    write(site / "handouts" / "key.html", cells.render("key.html", lessons=asking))

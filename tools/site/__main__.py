"""Build the website in _site/: pages, slides, handouts and the browser edition."""

import argparse
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.site import CACHE, SITE, handouts, lab, libraries, megabytes, pages, slides
from tools.site.lessons import Lesson, run_lesson
from tools.site.programs import build_python
from tools.sources import SOURCES

LAB = CACHE / "lab"  # the last browser edition, which `--pages` uses again


def main() -> None:
    parser = argparse.ArgumentParser(prog="python run.py site", description=__doc__)
    parser.add_argument("--pages", action="store_true", help="keep the last browser edition")
    only_pages = parser.parse_args().pages
    build_python()
    with ThreadPoolExecutor(2) as pool:  # each job waits on a process of its own
        edition = None if only_pages else pool.submit(lab.build, LAB)
        lessons = list(pool.map(run_lesson, SOURCES))
        if edition:
            edition.result()
    assemble(lessons)
    if not LAB.is_dir():
        print("There is no browser edition yet. Build without --pages to get one.")
    print(f"Built _site/ ({megabytes():.0f} MB). Serve it with: python -m http.server -d _site")


def assemble(lessons: list[Lesson]) -> None:
    """Replace _site/, but only once all of the new one is there."""
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        draft = Path(scratch, "site")
        if LAB.is_dir():
            shutil.copytree(LAB, draft)
        for part in (pages, slides, handouts):
            part.build(lessons, draft)
        libraries.build(draft)
        shutil.rmtree(SITE, ignore_errors=True)
        draft.rename(SITE)


if __name__ == "__main__":
    main()

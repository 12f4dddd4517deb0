"""Photograph a notebook in JupyterLab, a page at a time, so that an author can look at it."""

import argparse
import shutil
import tempfile
from pathlib import Path

from helpers.cli import copy_project, write_new
from helpers.notebooks.copies import learner_copy
from tools import browser
from tools.sources import built_path, chosen

HEIGHT = 1900


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", help="the start of its name, such as 01")
    parser.add_argument("folder", type=Path, help="where the pictures go")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--solved", action="store_true")
    parser.add_argument("--unrun", action="store_true", help="the committed file, untrusted")
    args = parser.parse_args()
    original = built_path(chosen([args.notebook])[0])
    args.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as root:
        if args.unrun:
            shutil.copy(original, root)
        else:
            write_new(Path(root, original.name), learner_copy(original, args.solved))
            copy_project(Path(root), args.solved)
        with (
            browser.lab(Path(root), dark=args.dark) as (origin, token),
            browser.tab(origin, HEIGHT) as tab,
        ):
            tab.open(f"/lab/tree/{original.name}?token={token}")
            for error in [] if args.unrun else tab.run_all():
                print(error)
            tab.page.wait_for_timeout(1500)
            pane = tab.page.locator(".jp-WindowedPanel-outer:visible")
            end = pane.evaluate("e => [...e.querySelectorAll('.jp-Cell')].at(-1).offsetTop + 200")
            for page, top in enumerate(range(0, end, HEIGHT - 180), 1):
                pane.evaluate("(e, top) => e.scrollTop = top", top)
                path = args.folder / f"{original.stem[:2]}-{page:02}.png"
                pane.screenshot(path=path)
                print(path)


if __name__ == "__main__":
    main()

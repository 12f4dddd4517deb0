"""The `five-prs` command: copy the lessons into a folder, and open JupyterLab on it."""

import argparse
import contextlib
import difflib
import io
import json
import os
import sys
from pathlib import Path

from helpers.notebooks import STAMP, Notebook, learner_copy, originals

OUR_FLAGS = ["--solved", "--copy-only", "--help", "-h"]
# JupyterLab's options that take no value, so that a word after one of them is the folder.
LAB_FLAGS = ["--no-browser", "--allow-root", "--debug", "--autoreload", "--custom-css", "-y"]


def main(argv: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a folder's name may not suit the console
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    args, lab_options = parse(sys.argv[1:] if argv is None else argv)
    folder = Path(args.dir).expanduser().absolute()
    try:
        copy_lessons(folder, args.solved)
    except OSError as error:
        sys.exit(
            f"Cannot copy the lessons into {folder}: {reason(error, folder)}. Name another folder."
        )
    except KeyboardInterrupt:
        sys.exit("Interrupted. No notebook is half-written; run the command again to finish.")
    if not args.copy_only:
        from jupyterlab.labapp import LabApp  # slow to import, and copying does not need it

        LabApp.launch_instance(lab_arguments(folder, lab_options))


def parse(argv: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Our own arguments, and those to pass on to JupyterLab."""
    parser = argparse.ArgumentParser(
        prog="five-prs",
        description="Copy the lessons into DIR, keeping any that are there, and open them.",
        epilog="Other options, such as --no-browser and --port 8899, go to JupyterLab.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "dir", metavar="DIR", nargs="?", default="my-lessons", help="default: my-lessons"
    )
    parser.add_argument("--solved", action="store_true", help="fill in the reference answers")
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    ours, theirs, rest = [], [], list(argv)
    while rest:
        word = rest.pop(0)
        if word in OUR_FLAGS or not word.startswith("-"):
            ours.append(word)
        elif meant := difflib.get_close_matches(word, OUR_FLAGS[:2], 1, 0.8):
            parser.error(f"unknown option {word}; did you mean {meant[0]}?")
        elif word in LAB_FLAGS or "=" in word or not rest or rest[0].startswith("-"):
            theirs.append(word)
        else:
            theirs.append(f"{word}={rest.pop(0)}")
    return parser.parse_args(ours), theirs


def copy_lessons(folder: Path, solved: bool) -> None:
    """Copy each notebook that the folder lacks, and say what became of each."""
    folder.mkdir(parents=True, exist_ok=True)
    print(f"Your lessons are in {folder}")
    for original in originals():
        target, notebook = folder / original.name, learner_copy(original, solved)
        if os.path.lexists(target) or not write_new(target, notebook):
            print(f"  kept    {target.name}{advice(target, notebook)}")
        else:
            print(f"  copied  {target.name}")


def write_new(target: Path, notebook: Notebook) -> bool:
    """Write a notebook whole or not at all. False if something took its name in the meantime."""
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        draft.write_text(json.dumps(notebook, indent=1) + "\n", encoding="utf-8")
        with contextlib.suppress(OSError):
            os.link(draft, target)  # unlike a rename, this can never replace a file
            return True
        if os.path.lexists(target):
            return False
        draft.rename(target)  # a file system without links, such as a USB stick's
        return True
    finally:
        draft.unlink(missing_ok=True)


def advice(target: Path, notebook: Notebook) -> str:
    """What to tell a learner whose file is not the one that they asked for."""
    wanted, newer = notebook["metadata"][STAMP], "rename or move yours and run this again."
    try:
        held = json.loads(target.read_text(encoding="utf-8-sig"))["metadata"][STAMP]
        edition, solved = held["edition"], held["solved"]
    except (OSError, ValueError, KeyError, TypeError):
        return f"\n          It does not read as a copy of this lesson. To get one, {newer}"
    if edition != wanted["edition"]:
        return f"\n          The course's notebook has since changed. To get the new one, {newer}"
    if solved != wanted["solved"]:
        held, other = ("a solved", "an unsolved") if solved else ("your own", "a solved")
        return f"\n          It is {held} copy. For {other} one, name a new folder."
    return ""


def reason(error: OSError, folder: Path) -> str:
    if blocker := next((p for p in [folder, *folder.parents] if os.path.isfile(p)), None):
        return f"{blocker} is a file, not a folder"
    return error.strerror or str(error)


def lab_arguments(folder: Path, options: list[str]) -> list[str]:
    """JupyterLab's arguments: loopback only and no outside requests, unless `options` differ."""
    defaults = [
        f"--ServerApp.root_dir={folder}",
        "--ServerApp.ip=127.0.0.1",
        "--FileContentsManager.pre_save_hook=helpers.notebooks.keep_stills",
        f"--LabApp.default_url=/lab/tree/{originals()[0].name}",
        f"--LabApp.app_settings_dir={Path(__file__).with_name('lab_settings')}",  # no news pop-up
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        defaults.append("--allow-root")
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
        defaults.append("--no-browser")  # or a text browser may take over the terminal

    def name(option: str) -> str:
        return option.partition("=")[0].rpartition(".")[2].lstrip("-").replace("notebook-", "root_")

    given = set(map(name, options))
    return [option for option in defaults if name(option) not in given] + options


if __name__ == "__main__":
    main()

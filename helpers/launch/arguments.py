"""Tell our own arguments from JupyterLab's, and find the folder among them."""

import argparse
import difflib
import sys
from pathlib import Path
from typing import Any

OUR_FLAGS = ["--solved", "--copy-only", "--real-code", "--help", "-h"]
MARKING = ["--mark", "--out"]
# The commonest of JupyterLab's options that take no value. It is slow to ask for the rest.
LAB_FLAGS = ["--no-browser", "--allow-root", "--debug", "--autoreload", "--custom-css", "-y"]
LONG_DASHES = ("\N{EN DASH}", "\N{EM DASH}", "\N{MINUS SIGN}")  # what slides make of two hyphens


def parse(argv: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Our own arguments, and those to pass on to JupyterLab."""
    parser = argparse.ArgumentParser(
        prog="five-prs",
        description="Copy the lessons into DIR, keeping any that are there, and open them.",
        epilog="Other options, such as --no-browser and --port 8899, go to JupyterLab. "
        "To mark a class's notebooks instead: five-prs --mark PATH [--out DIR].",
        allow_abbrev=False,
    )
    parser.add_argument(
        "dir", metavar="DIR", nargs="?", default="my-lessons", help="default: my-lessons"
    )
    parser.add_argument("--solved", action="store_true", help="fill in the reference answers")
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument(
        "--real-code",
        action="store_true",
        help="download the real pull requests' files into DIR/real-code, and stop there",
    )
    try:
        ours, folders, theirs = sort_words(argv)
    except ValueError as error:
        parser.error(str(error))
    if len(folders) > 1:
        parser.error(f"name one folder, not {folders}; put quotes round a name with spaces")
    if folders and not folders[0].strip():
        parser.error("the folder's name is empty")
    return parser.parse_args([*ours, "--", *folders] if folders else ours), theirs


def parse_marking(argv: list[str]) -> tuple[Path, Path | None] | None:
    """What to mark and where the marks go, if these arguments ask for marking."""
    options = argv[: argv.index("--")] if "--" in argv else argv
    if not any(word.partition("=")[0] in MARKING for word in options):
        return None
    parser = argparse.ArgumentParser(
        prog="five-prs",
        description="Run handed-in notebooks again, and write marks.csv and report.html.",
        epilog="This runs learners' code, and is no sandbox. See docs/marking.md.",
        allow_abbrev=False,
    )
    parser.add_argument("--mark", metavar="PATH", required=True, help="a folder, zip or notebook")
    parser.add_argument("--out", metavar="DIR", help="default: marks, or marks-2 if that is taken")
    args = parser.parse_args(argv)
    if not all(name is None or name.strip() for name in (args.mark, args.out)):
        parser.error("the folder's name is empty")
    return folder_named(args.mark), folder_named(args.out) if args.out else None


def sort_words(argv: list[str]) -> tuple[list[str], list[str], list[str]]:
    """Our options, the bare words, and JupyterLab's options joined to their values."""
    ours: list[str] = []
    folders: list[str] = []
    theirs: list[str] = []
    rest = list(argv)
    while rest:
        word = rest.pop(0)
        if word == "--":
            return ours, folders + rest, theirs
        if word.startswith(LONG_DASHES):
            raise ValueError(f"{word} starts with a long dash; type two hyphens")
        if not word.startswith("-"):
            folders.append(word)
        elif word in OUR_FLAGS:
            ours.append(word)
        elif not takes_value(word.partition("=")[0]) or "=" in word:
            theirs.append(word)
        elif not rest or rest[0].startswith("--"):
            raise ValueError(f"{word} needs a value")
        else:
            theirs.append(f"{word}={rest.pop(0)}")
    return ours, folders, theirs


def takes_value(option: str) -> bool:
    """Whether one of JupyterLab's options takes a value. Raises ValueError if it is not one."""
    if option in LAB_FLAGS:
        return False
    if "." in option:  # --Class.setting
        return True
    if option in OUR_FLAGS:
        raise ValueError(f"{option} takes no value")
    from jupyter_server.serverapp import ServerApp, aliases
    from jupyterlab.labapp import LabApp

    flags = spellings({**LabApp.flags, **ServerApp().flags, ("help-all", "version"): None})
    valued = spellings({**aliases, **LabApp.aliases})
    if (spelt := f"--{option.lstrip('-')}") in flags | valued:
        return spelt in valued
    meant = difflib.get_close_matches(spelt, [*OUR_FLAGS, *MARKING, *flags, *valued], 1, 0.7)
    raise ValueError(f"unknown option {option}" + (f"; did you mean {meant[0]}?" if meant else ""))


def spellings(table: dict[Any, Any]) -> set[str]:
    return {f"--{name}" for key in table for name in ([key] if isinstance(key, str) else key)}


def folder_named(name: str) -> Path:
    """The folder's full path, or else an exit that says why it has none."""
    try:
        path = Path(name).expanduser()
    except RuntimeError:
        path = None
    user = Path(name).parts[0] if name.startswith("~") else "~"
    # Windows guesses a home for any user at all, so there the guess has to be checked.
    if path is None or (user != "~" and not Path(user).expanduser().is_dir()):
        plain = name.lstrip("~/\\")
        sys.exit(
            f"{name} means a user's home folder, and there is no such home. "
            f"For a folder in your own, write ~/{plain}; for one in this folder, write {plain}."
        )
    try:
        return path.absolute()
    except FileNotFoundError:
        sys.exit("The folder that this terminal is in has been deleted. Change to another.")

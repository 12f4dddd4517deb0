"""The `five-prs` command: copy the lessons into a folder and open them, or mark a class's."""

import contextlib
import io
import json
import os
import sys
from pathlib import Path

from helpers.launch.advice import AFRESH, INDENT, advice, name_clashes
from helpers.launch.arguments import (
    LAB_FLAGS as LAB_FLAGS,
    OUR_FLAGS as OUR_FLAGS,
    folder_named,
    parse,
    parse_marking,
)
from helpers.launch.lab import lab_arguments
from helpers.notebooks import Notebook, originals
from helpers.notebooks.copies import learner_copy
from helpers.notebooks.reader import Unreadable
from helpers.pull_request import files, fixes


def main(argv: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a folder's name may not suit the console
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    argv = sys.argv[1:] if argv is None else argv
    if paths := parse_marking(argv):
        from helpers.marking.command import mark  # it brings in the kit; copying does not need that

        return mark(*paths)
    args, lab_options = parse(argv)
    folder = folder_named(args.dir)
    try:
        copy_lessons(folder, args.solved)
    except BrokenPipeError:  # no fault of the folder's
        sys.exit("Stopped, because nothing is reading the output. Run the command again to finish.")
    except OSError as error:
        sys.exit(
            f"Cannot copy the lessons into {folder}: {reason(error, folder)}. Name another folder."
        )
    except KeyboardInterrupt:
        sys.exit("Interrupted. No notebook is half-written; run the command again to finish.")
    if args.real_code:
        from helpers.launch.real_code import download_real_code  # it too brings in the kit

        download_real_code(folder)
    elif not args.copy_only:
        from jupyterlab.labapp import LabApp  # slow to import, and copying does not need it

        LabApp.launch_instance(lab_arguments(folder, lab_options))


def copy_lessons(folder: Path, solved: bool) -> None:
    """Copy each notebook that the folder lacks, and say what became of each."""
    folder.mkdir(parents=True, exist_ok=True)
    print(f"Your lessons are in {folder}")
    for original in originals():
        target = folder / original.name
        try:
            notebook = learner_copy(original, solved)
        except Unreadable as error:
            print(f"  skipped {target.name}: cannot read the course's own {original}: {error}.")
            continue
        if os.path.lexists(target) or not write_new(target, notebook):
            print(f"  kept    {target.name}{advice(target, notebook)}")
        else:
            print(f"  copied  {target.name}")
    copy_project(folder, solved)
    for note in name_clashes(folder):
        print(note)


def copy_project(folder: Path, solved: bool) -> None:
    """Copy the library that notebook 07 works on, unless its folder's name is taken."""
    target = folder / files.PROJECT
    if files.write_new(target, fixes.solved() if solved else files.original()):
        print(f"  copied  {target.name}/")
    elif os.path.isdir(target / files.PACKAGE):
        print(f"  kept    {target.name}/")
    else:
        print(
            f"  kept    {target.name}{INDENT}It is not notebook 07's library. To get that, {AFRESH}"
        )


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


def reason(error: OSError, folder: Path) -> str:
    if blocker := next((p for p in [folder, *folder.parents] if os.path.isfile(p)), None):
        return f"{blocker} is a file, not a folder"
    if os.path.islink(folder) and not os.path.exists(folder):
        return "it is a link to nothing"
    return error.strerror or str(error)


if __name__ == "__main__":
    main()

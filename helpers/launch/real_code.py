"""`five-prs DIR --real-code`: get every lesson's real files at once."""

import sys
from collections.abc import Iterator
from pathlib import Path

from helpers.kit.real.change import course_files
from helpers.kit.real.download import FOLDER_NAME, download, host
from helpers.kit.real.hunks import RealFile


def download_real_code(folder: Path) -> None:
    """Exit with a sentence for each thing that went wrong, once the other files have arrived."""
    files = course_files()
    print(f"Asking {host()} for those of the {len(files)} real files that you lack.")
    try:
        problems = download(folder, _announced(files))
    except KeyboardInterrupt:
        sys.exit("Interrupted. No file is half-written; run the command again to finish.")
    if problems:
        sys.exit("\n".join([*problems, "The lessons go on with our reading of those files."]))
    print(f"All are in {folder / FOLDER_NAME}. Copy that folder beside anyone's notebooks.")
    print("To open the lessons, run this again without --real-code.")


def _announced(files: list[RealFile]) -> Iterator[RealFile]:
    """A silent host keeps us waiting for each file, so show that we are getting on."""
    for number, file in enumerate(files, 1):
        print(f"  {number} of {len(files)}: {file.name}")
        yield file

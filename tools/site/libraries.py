"""Other people's scripts, which the site serves itself, each beside its licence."""

from pathlib import Path

from tools.site import write
from tools.site.programs import npm_files

FILES = {
    "reveal.js": ["dist/reveal.js", "dist/reveal.css", "dist/plugin/notes.js", "LICENSE"],
    "minisearch": ["dist/umd/index.js", "LICENSE.txt"],
    "js-sha256": ["build/sha256.min.js", "LICENSE.txt"],  # plain http has no crypto.subtle
}


def build(site: Path) -> None:
    for name, paths in FILES.items():
        files = npm_files(name)
        for path in paths:
            folder = site / "_static" / name.removesuffix(".js")
            write(folder / Path(path).name, files[path].decode())

"""The course's website, built into _site/. docs/website.md says what each file here does."""

from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
SITE, CACHE = ROOT / "_site", ROOT / "_site_cache"


def megabytes() -> float:
    return sum(path.stat().st_size for path in SITE.rglob("*") if path.is_file()) / 1e6


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")

"""The score of one set. It says that a patch is sound only once the learner has found that out."""

from helpers.kit import Shown, table
from helpers.kit.exercise import exercises_in
from helpers.kit.ledger import ledger
from helpers.kit.markup import paragraph, rich
from helpers.review_lab import exercises


def tally(letter: str) -> Shown:
    """How your last answer to each patch of set "A" or "B" fared."""
    if letter not in ("A", "B", "a", "b"):
        raise ValueError(f'The sets are "A" and "B", but got {letter!r}.')
    results = {}
    for review in exercises_in(exercises):
        if review.name.startswith(letter.lower()):
            status = ledger().latest("helpers.review_lab", "exercise", review.name)
            if status == "passed":
                status = "rightly approved" if review.reference == "approve" else "exposed"
            results[review.title] = status or "not attempted"
    exposed = list(results.values()).count("exposed")
    approved = list(results.values()).count("rightly approved")
    summary = (
        f"Set {letter.upper()}: {exposed + approved} of {len(results)} passed. "
        f"You exposed {exposed} and rightly approved {approved}."
    )
    rows = table(["Patch", "Your last answer"], list(results.items()))
    return Shown(f"{rows.text}\n{summary}", rows.markup + paragraph(rich(summary)))

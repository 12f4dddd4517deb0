"""What TensorFlow remembers of a search, and the cache that it is kept in."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

from helpers.arguments import whole


@dataclass  # which compares all of its fields
class AlgorithmConfigBefore:
    algorithm: str | None = None
    algorithm_no_scratch: str | None = None


@dataclass  # which compares all of its fields
class AlgorithmConfig:
    algorithm: str | None = None
    algorithm_no_scratch: str | None = None
    scratch_size: int | None = None  # in bytes; unset is not the same as 0


class Entry(NamedTuple):
    config: Any
    score: int  # searches that agreed with the config, less those that did not
    searches: int


def vote(entry: Entry | None, config: Any) -> Entry | None:
    """A key's entry after one more search has chosen `config`. None means no entry."""
    if entry is None:
        return Entry(config, 1, 1)
    score = entry.score + (1 if config == entry.config else -1)
    return Entry(entry.config, score, entry.searches + 1) if score > 0 else None


class AutoTuneMap:
    """A cache that trusts a config once its score reaches the threshold. It never evicts."""

    def __init__(
        self, threshold: int = 1, vote: Callable[[Entry | None, Any], Entry | None] = vote
    ) -> None:
        self.threshold = whole("threshold", threshold)  # TF_AUTOTUNE_THRESHOLD
        self.cap = max(5 * self.threshold**2, 10)  # so that a close race still ends
        self.vote = vote
        self.entries: dict[Hashable, Entry] = {}
        self.inserts = 0

    def find(self, key: Hashable) -> Any:
        """The settled config for this key, or None."""
        entry = self.entries.get(key)
        if entry and (entry.score >= self.threshold or entry.searches > self.cap):
            return entry.config
        return None

    def insert(self, key: Hashable, config: Any) -> None:
        """Count one search that chose `config`."""
        if self.find(key) is None:
            entry = self.vote(self.entries.pop(key, None), config)
            if self.inserts >= 2 * self.cap:  # counted over all keys: from here on, settle at once
                entry = (entry or Entry(config, 1, 1))._replace(score=self.threshold)
            if entry:
                self.entries[key] = entry
        self.inserts += 1

"""Three ways to come by a scratch size without having stored it."""

from typing import Any

from helpers.algorithm_search.model.library import Call
from helpers.algorithm_search.model.rocm import RocmBefore


class AssumeZero(RocmBefore):
    def scratch_size(self, call: Call, config: Any) -> int:
        return 0


class WorstCase(RocmBefore):
    def scratch_size(self, call: Call, config: Any) -> int:
        return self.library.get_workspace_size(call)


class SearchAgain(RocmBefore):
    def scratch_size(self, call: Call, config: Any) -> int:
        return self.search(call).scratch_size

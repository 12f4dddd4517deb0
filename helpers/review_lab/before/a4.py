"""The two leaders of a chess club."""


class Ladder:
    def __init__(self) -> None:
        self.ratings: dict[str, int] = {}

    def rank(self, player: str) -> tuple[int, str]:
        return -self.ratings[player], player

    def report(self, player: str, rating: int) -> list[str]:
        """Note a player's latest rating, and return the best two players."""
        self.ratings[player] = rating
        return sorted(self.ratings, key=self.rank)[:2]

"""The two leaders of a chess club."""


class Ladder:
    def __init__(self) -> None:
        self.ratings: dict[str, int] = {}
        self.leaders: list[str] = []

    def rank(self, player: str) -> tuple[int, str]:
        return -self.ratings[player], player

    def report(self, player: str, rating: int) -> list[str]:
        """Note a player's latest rating, and return the best two players."""
        self.ratings[player] = rating
        if len(self.leaders) < 2 or rating >= self.ratings[self.leaders[-1]]:
            self.leaders = sorted(self.ratings, key=self.rank)[:2]
        return list(self.leaders)

"""Fares on a tram line, in cents."""

ZONES = [1, 1, 2, 3, 3, 2, 1]  # of stops 0 to 6


def day_fare(start: int, end: int) -> int:
    step = 1 if start <= end else -1
    zones = {ZONES[stop] for stop in range(start, end + step, step)}
    return 10 * abs(end - start) + 50 * len(zones)


class Machine:
    def __init__(self) -> None:
        self.fares: dict[tuple[int, int], int] = {}

    def sell(self, start: int, end: int, hour: int) -> int:
        trip = min(start, end), max(start, end)
        if trip not in self.fares:
            self.fares[trip] = day_fare(start, end)
        fare = self.fares[trip]
        if hour < 6:
            fare *= 2
        return fare

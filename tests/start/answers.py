def looped(window, kernel):
    total = 0
    for value, weight in zip(window, kernel):
        total += value * weight
    return total


RIGHT = {"weighted_sum": [looped, lambda a, b: a @ b]}
WRONG = {"weighted_sum": [(lambda a, b: int(a @ b), "The result differs")]}
SAME_MEANING = {}
TYPED = (
    "weighted_sum",
    "def weighted_sum(window, kernel):\n    return window * kernel",
    "def weighted_sum(window, kernel):\n    return window @ kernel",
)

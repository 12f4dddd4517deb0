def looped(window, kernel):
    total = 0
    for value, weight in zip(window, kernel):
        total += value * weight
    return total


RIGHT = {"weighted_sum": [looped, lambda a, b: a @ b]}
SAME_MEANING = {}
TYPED = (
    "weighted_sum",
    "def weighted_sum(window, kernel):\n    return window * kernel",
    "def weighted_sum(window, kernel):\n    return window @ kernel",
)

"""Review a patch: the heat camera."""

from helpers.review_lab.exercises.shared import review
from helpers.review_lab.inputs import number

b1 = review(
    name="b1",
    title="The heat camera",
    entry="Camera.capture",
    takes=[number(), number()],
    example=[(20, 70), (21, 22), (80, 25)],
    hint="Draw the three frames, and note which one each capture takes. When is an alert's text "
    "written, and what does it read then?",
    line='self.alerts.append(lambda: f"hot: {frame.tolist()}")',
    lesson=5,
    why="The `lambda` runs later than it is written, and by then its frame has gone back to the "
    "pool. It works only while no later capture happens to take that frame.",
)

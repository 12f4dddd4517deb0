"""Questions of the second edition."""

from helpers.kit import Question

still_stored = Question(
    "Read the end of the new `call` (stop 4). Which argument of the op still comes from a stored "
    "copy of a setting?",
    {
        "The strides": "Those are read from `self.strides` at each call. Making a list of them "
        "changes only their type.",
        "The data format": "Line 242 passes `_tf_data_format`, which `__init__` works out once, "
        "on lines 160 and 161. The pull request removed two stored values, and not all of them.",
        "The padding": "`tf_padding` is a local variable, worked out from `self.padding` a few "
        "lines above. Look for a name that begins with `self._`.",
        "None of them": "That is true of our model. The real op takes two more arguments: look "
        "at the last of its lines for a name that begins with `self._`.",
    },
    answer="The data format",
)

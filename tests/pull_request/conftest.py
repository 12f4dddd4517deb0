import dataclasses

import pytest

from helpers.pull_request import exercises
from helpers.pull_request.files import Edit, edited, original, write
from helpers.pull_request.fixes import our_test


@pytest.fixture
def attempt(tmp_path):
    """Set a learner's folder up, with our own test unless another is given. Gives the exercise."""

    def prepare(name, edits=(), test=None):
        exercise = dataclasses.replace(getattr(exercises, name), home=tmp_path)
        files = edited(original(), [Edit(*edit) for edit in edits])
        files |= our_test(exercise.test_file) if test is None else {exercise.test_file: test}
        write(tmp_path / "project", files)
        return exercise

    return prepare

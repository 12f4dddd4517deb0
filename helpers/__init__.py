"""The models, exercises and pictures behind the Five Pull Requests notebooks."""

import sys

from helpers.aliases import OldPaths

sys.meta_path.append(OldPaths())

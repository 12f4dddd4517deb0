"""Notebook 07: a small library with open issues, and the checks that a pull request to it gets.

data/project/ is the library as learners get it. data/further/ has the maintainer's further tests of
each issue, and data/answers/ our own tests. Our fixes are in exercises/.
"""

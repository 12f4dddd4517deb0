"""`five-prs --mark`: run a class's notebooks again, and say where everyone stands.

command.py      the whole job, from a path to marks.csv and report.html
handins.py      find the notebooks in folders and zips
submission.py   read one: its lesson, its edition and its code
votes.py        ... the predictions saved in it
solved.py       ... and whether it is a --solved copy
supervisor.py   run it in a process of its own, within limits.py
replay.py       that process: run the cells, and report each verdict
shell.py        the IPython that it runs them in
statements.py   what can be told from a cell's text
marks.py        one notebook's marks, and the CSV file
report.py       the page, with the pictures of charts.py
"""

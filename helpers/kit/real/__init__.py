"""The real pull request on the page: our reading always, and upstream's text on request.

hunks.py      a lesson's data/hunks.json
download.py   the real files: fetch them, check them and keep them
table.py      a hunk as HTML
panel.py      that HTML in a notebook, with the button that downloads
find_line.py  a question whose options are a hunk's rows
change.py     what a lesson's `real` module uses
"""

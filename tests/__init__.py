import sys

# A folder name with spaces, and with accents wherever the locale's file names can hold them.
ACCENTED = "my lessons" if sys.getfilesystemencoding() == "ascii" else "leçons de Noël"

"""`python -m offbook`."""

from offbook.cli import main

main()

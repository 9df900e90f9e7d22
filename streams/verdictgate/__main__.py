"""`python -m verdictgate`."""

from verdictgate.cli import main

main()

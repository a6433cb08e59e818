"""`python -m impreg` is the `impreg` command."""

import sys

from impreg.cli import main

sys.exit(main())

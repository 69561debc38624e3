"""`python -m graders` is the `grade` command."""

import os
import sys

if __name__ == "__main__":
    # `-m` puts the working folder first, where a student's `random.py` would be imported by us.
    try:
        here = os.getcwd()
    except OSError:  # It is gone, which the command will tell.
        here = ""
    if sys.path and sys.path[0] == here:
        del sys.path[0]

    from graders.cli.main import main

    sys.exit(main())

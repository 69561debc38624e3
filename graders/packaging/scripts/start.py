"""Starts the engine that came in the zip, and no other that the image may have."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[3]))
    from graders.packaging.autograder import main

    sys.exit(main(sys.argv[1], Path(sys.argv[2]).resolve()))

#!/usr/bin/env python
"""Score a checkpoint. The same as ``cadvision test``."""

import sys

from cadvision.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["test", *sys.argv[1:]]))

#!/usr/bin/env python
"""Train a model from a config. The same as ``cadvision train``."""

import sys

from cadvision.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))

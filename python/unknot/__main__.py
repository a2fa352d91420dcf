"""The command line, which is the native program that comes with the package."""

import os
import sys
from typing import NoReturn


def main() -> NoReturn:
    os.execv(os.path.join(os.path.dirname(__file__), "bin", "unknot"), ["unknot", *sys.argv[1:]])


if __name__ == "__main__":
    main()

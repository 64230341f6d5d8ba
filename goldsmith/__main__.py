import sys

from goldsmith.cli import main

if __name__ == "__main__":
    sys.exit(main())

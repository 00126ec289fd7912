"""Where the `realm` command begins. It imports nothing first, so that an early Ctrl-C is caught too."""

import gc
import sys


def run() -> None:
    gc.set_threshold(50_000)  # importing makes many objects and no garbage
    try:
        from realm_cli.cli import main

        main.run()
    except KeyboardInterrupt:
        print("error: Interrupted.", file=sys.stderr)
        sys.exit(130)

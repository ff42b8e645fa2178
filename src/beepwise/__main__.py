"""Sets up the process for the command line, which a library must never do on import."""

import gc
import io
import os
import sys


def start() -> None:
    # Imports make many objects and no garbage, and collecting as usual would slow them by a tenth.
    gc.set_threshold(200_000)
    # Tasks keep to one thread each, so a pool of BLAS threads would only cost its start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A Windows pipe cannot hold every item's name.
    from beepwise.cli.main import main

    try:
        main()
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        gc.freeze()  # Spares the collection at exit.


if __name__ == "__main__":
    start()

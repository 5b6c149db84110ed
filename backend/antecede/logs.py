"""The log of a long-lived command, on standard error."""

import logging


def start_logging() -> None:
    logging.basicConfig(
        format="%(asctime)s %(levelname)s [%(process)d] %(message)s", datefmt="%Y-%m-%d %H:%M:%S"
    )
    logging.getLogger("antecede").setLevel(logging.INFO)

"""How large a table may be."""

from antecede.core.errors import InputError

MAX_BYTES = 500_000_000
MAX_COLUMNS = 5_000


def check_size(size: int, name: str, state: str = "") -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"'{name}' is larger than the limit of {MAX_BYTES // 1_000_000} MB{state}. "
            "Use fewer rows or columns."
        )


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Keep the columns that matter, with one row per case."
        )

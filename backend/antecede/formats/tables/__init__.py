"""From a file or a data frame to the table that a search reads."""

from antecede.formats.tables.applying import Encoded, apply_encoder
from antecede.formats.tables.files import Frame
from antecede.formats.tables.fitting import Fold, folds
from antecede.formats.tables.limits import MAX_BYTES, MAX_COLUMNS, check_size
from antecede.formats.tables.preparation import Preparation
from antecede.formats.tables.prepared import Prepared, prepare
from antecede.formats.tables.profile import Profile
from antecede.formats.tables.writing import pack, unpack, write_csv

__all__ = [
    "MAX_BYTES",
    "MAX_COLUMNS",
    "Encoded",
    "Fold",
    "Frame",
    "Preparation",
    "Prepared",
    "Profile",
    "apply_encoder",
    "check_size",
    "folds",
    "pack",
    "prepare",
    "unpack",
    "write_csv",
]

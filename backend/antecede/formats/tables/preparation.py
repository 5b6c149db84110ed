"""The user's choices about a table. Whatever is not chosen, the import decides."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, field_validator

from antecede.core.table import MAX_STATES

GapPolicy = Literal["state", "drop", "fill"]
Kind = Literal["category", "number"]
DecimalMark = Literal[".", ","]


class ColumnChoices(BaseModel):
    """How one column becomes a variable."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    include: bool | None = Field(None, description="Search over this column, or leave it out.")
    kind: Kind | None = Field(
        None, description="category: a state per value. number: values are cut into bins."
    )
    bins: int = Field(3, ge=2, le=MAX_STATES - 1)
    binning: Literal["frequency", "width"] = Field(
        "frequency", description="Bins with equally many rows, or equally wide."
    )
    cuts: list[FiniteFloat] = Field(
        [],
        max_length=MAX_STATES - 2,
        description="Cut points, in place of `bins` and `binning`. A bin includes its upper cut.",
    )
    decimal: DecimalMark | None = None
    gap_markers: list[str] | None = Field(
        None, description="The texts that mean a gap, besides an empty cell."
    )
    gaps: GapPolicy | None = Field(None, description="In place of the table's policy.")
    merge_spellings: bool | None = Field(None, description="Read `YES` and `yes` as one state.")
    max_states: int | None = Field(
        None, ge=2, le=MAX_STATES - 1, description="Group the rarest values as `(other)`."
    )


class Preparation(BaseModel):
    """How a file becomes a table."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = Field(None, pattern=r'^[^"\r\n]$')
    header_row: int | None = Field(
        None, ge=0, le=100, description="The row of column names, from 1; 0 if there is none."
    )
    keep_all_rows: bool = Field(
        False, description="Also keep rows that look like units, totals, footnotes or spacing."
    )
    verbatim: bool = Field(
        False, description="Every column is a variable and every text a state, unless chosen."
    )
    gaps: GapPolicy = Field(
        "state", description="Gaps are a state, drop their rows, or take the commonest state."
    )
    held_out: float = Field(0, ge=0, le=0.5, description="The share of rows kept to judge fit.")
    held_out_seed: int = Field(0, ge=0, lt=2**32)
    columns: dict[str, ColumnChoices] = {}

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        if encoding is not None:
            try:
                "a".encode(encoding)
            except (LookupError, ValueError):
                raise ValueError(f"there is no encoding named '{encoding}'") from None
        return encoding

"""A network as a figure, and as one HTML file that loads nothing and runs no script."""

from antecede.formats.report.figure import Figure
from antecede.formats.report.page import (
    Report,
    ReportedConfidence,
    ReportedReference,
    ReportedSearch,
    render,
)

__all__ = [
    "Figure",
    "Report",
    "ReportedConfidence",
    "ReportedReference",
    "ReportedSearch",
    "render",
]

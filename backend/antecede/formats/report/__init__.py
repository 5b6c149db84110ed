"""A run as one HTML file that loads nothing and runs no script."""

from antecede.formats.report.page import Report, ReportedConfidence, ReportedReference, render

__all__ = ["Report", "ReportedConfidence", "ReportedReference", "render"]

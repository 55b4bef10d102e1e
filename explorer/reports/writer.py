"""Writes a report into a folder."""

import tempfile
from pathlib import Path

from explorer.reports.document import Report
from explorer.reports.latex import latex_table
from explorer.reports.page import page_html
from ingest.exports.spreadsheet import csv_bytes
from search.errors import require


def prepare_folder(folder: Path) -> None:
    """Make the folder, and fail now rather than after the computing if it cannot be written to."""
    require(folder.is_dir() or not folder.exists(), f"{folder} is a file. Give a folder for the report.")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder):
        pass


def write_report(report: Report, folder: Path) -> Path:
    """Write each table as CSV and LaTeX, each figure as Plotly JSON, and the page, whose path is returned.

    Every file's name starts with the report's, and no other file is touched.
    """
    (folder / "figures").mkdir(parents=True, exist_ok=True)
    for table in report.tables():
        stem = f"{report.name}-{table.name}"
        (folder / f"{stem}.csv").write_bytes(csv_bytes(table.rows))
        (folder / f"{stem}.tex").write_text(latex_table(table, stem), encoding="utf-8")
    for figure in report.figures():
        path = folder / "figures" / f"{report.name}-{figure.name}.json"
        path.write_text(figure.figure.to_json(), encoding="utf-8")
    page = folder / f"{report.name}.html"
    page.write_text(page_html(report), encoding="utf-8")
    return page

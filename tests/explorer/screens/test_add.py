"""The Add page and its jobs, in a browser."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.usefixtures("library")


def fill(tab, label, value):
    tab.settle()
    tab.page.get_by_role("textbox", name=label, exact=True).fill(value)


def submit(tab, form):
    tab.settle()
    tab.page.locator(f".st-key-{form}-submit button").click()


def upload(tab, name, content):
    tab.page.locator('input[type="file"]').set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content}
    )


def test_a_formula_has_its_units_checked_as_it_is_typed(tab, library):
    tab.open("add", source="formula")
    fill(tab, "Formula", "F = m*a")
    fill(tab, "Unit of m", "kilogrm")
    expect(tab.page.get_by_role("alert")).to_contain_text("kilogrm")
    fill(tab, "Unit of m", "kg")
    fill(tab, "Unit of a", "m/s^2")
    tab.sees("The units agree: F is in N")
    fill(tab, "Unit of F", "J")
    tab.sees("The units do not agree")
    expect(tab.page.locator(".st-key-formula-submit button")).to_be_disabled()
    fill(tab, "Unit of F", "N")
    tab.sees("The units agree")
    tab.press("Paper")
    fill(tab, "Name", "newton")
    submit(tab, "formula")

    tab.sees("newton is ready")
    tab.press("Open")
    tab.sees("The only optimum is a hit")
    assert library.find_landscapes(["newton"])["newton"]["column_units"] == ["kg", "m/s^2", "N"]


def test_an_upload_of_measurements_asks_for_the_unit_that_it_lacks(tab, library):
    rows = [f"{mass},{speed},{mass * speed**2 / 2}" for mass in (1, 2, 5) for speed in (1, 3, 4, 7)]
    tab.open("add", source="file")
    upload(tab, "carts.csv", "\n".join(["mass [kg],speed,energy [J]", *rows]).encode())
    tab.press("Paper")
    submit(tab, "data")
    expect(tab.page.get_by_role("alert")).to_contain_text("gives no unit for speed")
    fill(tab, "Unit of column 2", "m/s")
    fill(tab, "Name", "carts")
    submit(tab, "data")

    tab.sees("carts is ready")
    tab.dismiss()
    assert library.find_landscapes(["carts"])["carts"]["hits"] >= 1


def test_an_uploaded_table_needs_a_direction_and_never_replaces_unasked(tab, library, reference):
    tab.open("add", source="file", holds="table")
    upload(tab, "table.csv", (reference / "nk_n10_k4.csv").read_bytes())
    expect(tab.page.locator(".st-key-table-submit button")).to_be_disabled()
    fill(tab, "Name", "nk")
    tab.press("Minimised")
    submit(tab, "table")
    expect(tab.page.get_by_role("alert")).to_contain_text("already stored as 'nk'")
    tab.dismiss()
    assert library.find_landscapes(["nk"])["nk"]["maximise"]


def test_long_work_survives_a_page_change_and_a_reload_and_can_be_cancelled(tab, library):
    tab.open("add", source="catalogue")
    tab.choose("Equations", "I.11.19")
    tab.page.keyboard.press("Escape")  # The open list hides the rest of the form.
    fill(tab, "Seed", "0..199")
    submit(tab, "catalogue")
    expect(tab.page.get_by_role("progressbar")).to_be_attached()
    tab.press("Library")
    tab.sees("Sort by")
    tab.page.reload()
    tab.sees("and 399 more")
    tab.press("Cancel")
    tab.sees("was cancelled")
    tab.dismiss()
    assert len(library.list_landscapes()) < 400

import io

import numpy as np
import openpyxl
import pytest

from ingest.readers import tables
from ingest.readers.measurements import list_columns, read_measurements
from search.errors import LonscapeError

CLEAN = "flow rate [L/min],T [°C],p [kPa]\n1.5,-4.25,1013.5\n3,20,990\n0.06,35.5,12\n12,100,2500\n"
IN_SI = [[2.5e-5, 268.9, 1013500], [5e-5, 293.15, 990000], [1e-6, 308.65, 12000], [2e-4, 373.15, 2.5e6]]
HEADER, *LINES = CLEAN.splitlines()
BODY = "\n".join(LINES)


def read(content, **options):
    return read_measurements(
        ("lab.csv", content if isinstance(content, bytes) else content.encode()), **options
    )


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


CELLS = [HEADER.split(","), *([*map(float, line.split(","))] for line in LINES)]
AS_SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands": CLEAN.replace(",", ";").replace(".", ",").replace("1013", "1.013").replace("2500", "2.500"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "minus sign": CLEAN.replace("-", "−"),
    "title": f"Pump test, 3 March,\n,,\n{CLEAN}",
    "comments": f"# pump 2\n{HEADER}\n" + "\n".join(f"{line} # checked" for line in LINES),
    "header as a comment": f"# {CLEAN}",
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "quoted": "\n".join('"' + line.replace(",", '","') + '"' for line in CLEAN.splitlines()),
    "round brackets": CLEAN.replace("[", "(").replace("]", ")"),
    "row of units": f"flow rate,T,p\nL/min,°C,kPa\n{BODY}",
    "row numbers": f",{HEADER}\n" + "\n".join(f"{row},{line}" for row, line in enumerate(LINES)),
    "R": '"flow rate [L/min]" "T [°C]" "p [kPa]"\n'
    + "\n".join(f'"{row}" {line.replace(",", " ")}' for row, line in enumerate(LINES)),
    "labels": f"day,{HEADER},remark\n" + "\n".join(f"2024-03-01,{line},fine" for line in LINES),
    "total": f"run,{HEADER}\n" + "".join(f"A,{line}\n" for line in LINES) + "Total,16.56,151.25,4515.5",
    "xlsx": workbook(notes=[["About"]], data=[["Pump test"], [], *CELLS]),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(form):
    problem, _ = read(AS_SAVED[form])
    assert [each.label for each in (*problem.variables, problem.target)] == ["flow rate", "T", "p"]
    np.testing.assert_allclose(problem.dataset(), IN_SI, rtol=1e-14)


def test_a_short_utf8_file_is_not_taken_for_windows_text():
    assert read("m [1],s [1]\n1,−2\n0,−1\n")[0].outputs.tolist() == [-2, -1]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN.replace(" [kPa]", ""), ["no unit for p", "--unit"]),
        (CLEAN.replace("990", "about 990"), ["line 3", "'about 990'"]),
        (CLEAN.replace("990", "990,7"), ["line 3", "4 values"]),
        (CLEAN.replace("990", '"990'), ["line 3", "quotation mark"]),
        (CLEAN.replace("kPa", "kpa"), ["'kpa'", "kPa"]),
        (CLEAN.replace("°C", "C"), ["temperature", "degC"]),
        (CLEAN.replace("T [", "p ["), ["named 'p'"]),
        ("LENGTH [M],TIME [S]\n1,2\n3,4\n", ["capitals"]),
        ("m [g]\tF [N]\n1,200\t3\n1,500\t4\n", ["'1,200'", "--decimal"]),
        ("well,x [m],y [m]\nA2,lost,lost\nA1,3,1\nB2,4,2\n", ["line 2", "'lost'"]),
        ("x [m]\ty [m]\n1\t2\t3\n2\t3\t4\n", ["line 2", "3 values"]),
        ("m [g];F [N]\n1.200;3\n1.500;4\n", ["'1.200'", "--decimal"]),
        (HEADER, ["no rows"]),
        ("", ["empty"]),
        (b"PK\x03\x04broken", ["not a readable xlsx"]),
        (",".join(f"x{n} [m]" for n in range(32)) + "\n" + "1," * 32, ["more than 30 variables"]),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(content, words):
    with pytest.raises(LonscapeError) as refusal:
        read(content)
    assert [word for word in words if word not in str(refusal.value)] == []


@pytest.mark.parametrize(("decimal", "value"), [("point", 1.2), ("comma", 1200)])
def test_the_user_can_say_which_mark_is_decimal(decimal, value):
    assert read("F [N];m [kg]\n3;1.200\n4;1.500\n", decimal=decimal)[0].outputs[0] == value


def test_between_semicolons_a_comma_marks_decimals():
    assert read("t [s];h [m]\n1;4,905\n2;19,620\n")[0].outputs.tolist() == [4.905, 19.62]


def test_a_difference_of_temperatures_gets_no_offset():
    assert read(CLEAN, units={"T": "delta_degC"})[0].inputs[1].tolist() == [-4.25, 20, 35.5, 100]


@pytest.mark.parametrize(
    ("heading", "kelvin"),
    [
        ("ΔT [°C]", 9),
        ("dT (deg F)", 5),
        ("temperature rise [Deg C]", 9),
        ("phase change point [°C]", 282.15),
    ],
)
def test_a_column_named_as_a_difference_gets_no_offset(heading, kelvin):
    assert read(f"x [m],{heading}\n1,9\n2,0\n")[0].outputs[0] == pytest.approx(kelvin)


def test_columns_are_chosen_by_name_in_any_case():
    problem, _ = read(CLEAN, target="FLOW RATE", ignore=["t"])
    assert (problem.names, problem.target.label) == (["p"], "flow rate")


def test_free_units_says_which_columns_have_none():
    _, notes = read("x,y [m]\n1,2\n3,4\n", free_units=True)
    assert "No unit is given for x: taken as pure numbers." in notes


def test_the_sheet_that_was_read_is_named_and_another_can_be_chosen():
    content = workbook(first=CELLS, second=CELLS[:4])
    assert "read the sheet 'first', and not 'second'" in read(content)[1][0]
    assert len(read(content, sheet="Second")[0].outputs) == 3


def test_a_few_words_apart_from_a_table_without_a_header_are_its_title():
    problem, _ = read("Pump test three\n\n1 2 3 4 5\n2 3 4 5 6\n", units={"*": "1"})
    assert problem.names == ["x1", "x2", "x3", "x4"]


def test_columns_are_listed_with_their_units():
    columns = list_columns(("lab.csv", b"name,t,v(t),y (cm)\na,1,2,3\nb,2,3,4\n"))
    assert [(each.label, each.unit) for each in columns] == [("t", None), ("v(t)", None), ("y", "cm")]


def test_a_long_file_is_refused_before_its_later_rows_are_read():
    body = "1,2\n" * 2_000_001 + "a fault that reading on would find,2,3\n"
    with pytest.raises(LonscapeError, match="limit of 2,000,000"):
        read("x [m],y [m]\n" + body)
    with pytest.raises(LonscapeError, match="no unit for y"):
        read("x [m],y\n" + body, every_row=False)


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(tables, "MAX_CELLS", 8)
    with pytest.raises(LonscapeError, match="more than 8 cells"):
        read(CLEAN)


def test_a_name_may_have_brackets_before_its_unit():
    problem, _ = read("[S] [mM],v[x] [m/s],d[S]/dt [mM/s]\n1,2,4\n2,3,6\n4,4,9\n")
    columns = [(each.label, each.unit) for each in (*problem.variables, problem.target)]
    assert columns == [("[S]", "mM"), ("v[x]", "m/s"), ("d[S]/dt", "mM/s")]

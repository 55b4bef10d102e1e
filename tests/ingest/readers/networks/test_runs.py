"""Search logs and trajectories."""

import gzip
import io
import itertools
import zipfile
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.readers.networks.options import Options
from ingest.readers.networks.reading import read_networks
from search.errors import LonscapeError

FITNESS = {"0001": 9, "0010": 7, "0100": 7.5, "1000": 3, "0011": 8}
# Run, from, to: with a self-loop, a rejected worsening step and a repeated one
STEPS = [
    (1, "0001", "0010"),
    (1, "0010", "0010"),
    (1, "0010", "0011"),
    (1, "0010", "1000"),
    (2, "0100", "0010"),
    (2, "0010", "1000"),
]
EDGES = {
    ("0001", "0010"): 1,
    ("0010", "0010"): 1,
    ("0010", "0011"): 1,
    ("0010", "1000"): 2,
    ("0100", "0010"): 1,
}


def read(files, **options):
    sources = [(name, text if isinstance(text, bytes) else text.encode()) for name, text in files.items()]
    return [each.landscape for each in read_networks(sources, Options(**{"maximise": False} | options))[0]]


def edges_of(landscape):
    keys = landscape.optima["key"]
    return {(keys[edge.source], keys[edge.target]): edge.weight for edge in landscape.escapes.itertuples()}


def log(line="{run} {f1} {s1} {f2} {s2}", steps=STEPS):
    return "".join(
        line.format(run=run, f1=FITNESS[s1], s1=s1, f2=FITNESS[s2], s2=s2) + "\n" for run, s1, s2 in steps
    )


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


ONE_FILE_A_RUN = {
    f"run{run}.dat": log("{f1} {s1} {f2} {s2}", steps)
    for run, steps in itertools.groupby(STEPS, key=lambda step: step[0])
}
LOGS = {
    "run column": {"ils.txt": log()},
    "one file a run": ONE_FILE_A_RUN,
    "zipped on a Mac": {"ils.zip": zipped(ONE_FILE_A_RUN | {"__MACOSX/._run1.dat": b"\0\5\26\7"})},
    "lonkit": {"trace.csv": "run,fit1,node1,fit2,node2\n" + log("{run},{f1},{s1},{f2},{s2}")},
    "lonkit with its index": {
        "trace.csv": ",run,fit1,node1,fit2,node2\n" + log("7,{run},{f1},{s1},{f2},{s2}")
    },
    "one name twice": {
        "f.txt": " Run\t    Fitness\t  Solution\t    Fitness\tNext_Solution\n"
        + log("   {run}\t   {f1}\t{s1}\t   {f2}\t{s2}")
    },
    "next": {"f.txt": "run fitness node next_fitness next_node\n" + log()},
    "another order": {"f.csv": "NODE2;NODE1;FIT2;FIT1;RUN\r\n" + log("{s2};{s1};{f2};{f1};{run}\r")},
    "unknown names": {"f.txt": "run a b c d\n" + log()},
    "tabs, then spaces": {"f.txt": log("{run}\t{f1}\t{s1}\t{f2}\t{s2}", STEPS[:4]) + log(steps=STEPS[4:])},
    "tabs among spaces": {"f.txt": log("{run}\t{f1} {s1}\t{f2}  {s2}")},
    "side by side": {"f.txt": log(steps=[STEPS[place] for place in (0, 4, 1, 5, 2, 3)])},
    "title and empty lines": {"f.txt": "Iterated local search\n\n" + log().replace("\n", "\n\n")},
}


@pytest.mark.parametrize("files", LOGS.values(), ids=LOGS)
def test_every_shape_of_a_log_gives_the_same_escape_edges(files):
    [landscape] = read(files)
    assert (landscape.kind, landscape.properties["samples"]) == ("network", 2)
    assert edges_of(landscape) == EDGES
    assert dict(landscape.optima[["key", "fitness"]].to_numpy()) == FITNESS
    assert landscape.transitions.empty


SOLUTIONS = st.text("01", min_size=1, max_size=6) | st.text("0123456789abcdefNA_-", min_size=1, max_size=4)
VISITED = st.tuples(st.integers(-999, 10**9) | st.floats(-1e30, 1e30), SOLUTIONS)


@given(st.lists(st.tuples(VISITED, VISITED), min_size=1, max_size=9), st.sampled_from([" ", "\t", ",", ";"]))
def test_any_log_has_the_edges_and_fitness_that_counting_its_lines_gives(lines, separator):
    text = "\n".join(separator.join(map(str, [*first, *second])) for first, second in lines)
    [landscape] = read({"run1.dat": text})
    assert edges_of(landscape) == Counter((first[1], second[1]) for first, second in lines)
    best = {key: fitness for fitness, key in sorted(itertools.chain(*lines), reverse=True)}
    assert dict(landscape.optima[["key", "fitness"]].to_numpy()) == best


def test_a_log_warns_of_optima_that_were_never_perturbed():
    [landscape] = read({"ils.txt": log()})
    assert landscape.properties["notes"] == [
        "1 of the optima were reached but never perturbed, so they may be false sinks."
    ]


VISITS = {
    "GA": [[(9, "a"), (5, "b"), (1, "c")], [(8, "d"), (4, "e")]],
    "SA": [[(7, "f"), (5, "b"), (1, "c")]],
}


def visits(header, line):
    return {
        f"{algorithm}_toy.txt": header
        + "".join(line.format(run, *visit) for run, trail in enumerate(trails, start=1) for visit in trail)
        for algorithm, trails in VISITS.items()
    }


def steps(header, line):
    return {
        f"{algorithm}_toy.out": header
        + "".join(
            line.format(run, *first, *second)
            for run, trail in enumerate(trails)
            for first, second in itertools.pairwise(trail)
        )
        for algorithm, trails in VISITS.items()
    }


TRAJECTORIES = {
    "visits": visits("\nRun Fitness Solution\n", "{}  {} {}\n"),
    "visits without a header": visits("", "{},{},{}\n"),
    "tabs above spaces": steps("Run\tFitness1\tSolution1\tFitness2\tSolution2\n", "{} {} {} {} {}\n"),
    "spaces above tabs": steps("Run Fitness1 Solution1 Fitness2 Solution2\n", "{}\t{}\t{}\t{}\t{}\n"),
    "steps without a header": steps("", "{} {} {} {} {}\n"),
    "further columns": steps(
        "Run Fitness1 Solution1 Elite1 Fitness2 Solution2 Elite2\n", "{} {} {} T {} {} F\n"
    ),
    "one file": {
        "all.csv": "algorithm,run,fitness,solution\n"
        + "".join(
            f"{name[:2]},{line}\n" for name, text in visits("", "{},{},{}\n").items() for line in text.split()
        )
    },
}


@pytest.mark.parametrize("files", TRAJECTORIES.values(), ids=TRAJECTORIES)
def test_trajectories_merge_and_remember_who_went_where(files):
    [landscape] = read(files)
    nodes = landscape.optima.set_index("key")
    assert nodes["algorithms"].to_dict() == {
        **dict.fromkeys("ade", ["GA"]),  # noqa: RUF024
        **dict.fromkeys("bc", ["GA", "SA"]),  # noqa: RUF024
        "f": ["SA"],
    }
    assert nodes["role"].tolist() == ["start", "shared", "best", "start", "end", "start"]
    assert edges_of(landscape) == {("a", "b"): 1, ("b", "c"): 2, ("d", "e"): 1, ("f", "b"): 1}
    expected = {"best_nodes": 1, "end_nodes": 1, "shared_nodes": 2, "best_strength": 2 / 3}
    expected |= {
        "algorithm_success_rate": [0.5, 1],
        "algorithm_path_length": [2, 2],
        "algorithm_nodes": [5, 3],
    }
    assert {key: landscape.properties[key] for key in expected} == expected


def test_direction_best_known_and_runs_change_what_counts():
    files = TRAJECTORIES["visits"]
    assert read(files, maximise=True)[0].optima.query("hit")["key"].tolist() == ["a"]
    assert read(files, best=0.5)[0].properties["best_nodes"] == 0
    assert read(files, best=4)[0].properties["success_rate"] == 1
    assert read(files, runs=1)[0].optima["key"].tolist() == ["a", "b", "c", "f"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("3 1 2", "1 3 2"),
        ("0.93,-1.9,3.7e-5", "1.1,0.04,1.05"),
        ("000012e4", "00012e04"),
        ("007", "7"),
        (r"b'\x80]q(K#\t'", r"b'\x80]q(K;\t'"),
        ("NA", "nan"),
    ],
)
def test_solutions_stay_as_they_are_written(first, second):
    [landscape] = read({"A_x.txt": f"1\t5.5\t{first}\n1\t4.5\t{second}\n2\t5.5\t{first}\n"})
    assert edges_of(landscape) == {(first, second): 1}


@pytest.mark.parametrize(
    "files",
    [
        {"run1.dat": "5 3,1,2 4 1,3,2\n4 1,3,2 4 1,3,2\n"},
        {"GA.txt": "1 5 3,1,2\n1 4 1,3,2\n1 4 1,3,2\n"},
        {"GA.csv": "Run,Fitness,x1,x2,x3\n1,5,3,1,2\n1,4,1,3,2\n1,4,1,3,2\n"},
    ],
)
def test_a_solution_may_be_a_list_of_variables(files):
    assert edges_of(read(files)[0]) == {("3,1,2", "1,3,2"): 1, ("1,3,2", "1,3,2"): 1}


def test_rounding_makes_nearby_vectors_one_location():
    files = {
        "A_x.txt": "1\t5\t0.93,-1.91\n1\t1\t0.01,-0.02\n",
        "B_x.txt": "1\t4\t[2, 2]\n1\t2\t[-0.04, 0.03]\n",
    }
    assert read(files)[0].properties["shared_nodes"] == 0
    [rounded] = read(files, decimals=1)
    assert rounded.optima.query("shared")[["key", "fitness"]].to_numpy().tolist() == [["0,0", 1]]
    with pytest.raises(LonscapeError, match=r"GA_toy\.txt, line 3: 'a' is not a vector"):
        read(TRAJECTORIES["visits"], decimals=1)


def test_whole_samples_in_one_folder_stay_apart_unless_told():
    header = "run fit1 node1 fit2 node2\n"
    files = {"a.txt": header + log(), "b.txt": header + log()}
    assert [each.properties["samples"] for each in read(files)] == [2, 2]
    assert [each.properties["samples"] for each in read(files, read_as="log")] == [4]


DAMAGE = {
    "short": lambda cells: cells[:-1],
    "one value": lambda cells: cells[:1],
    "long": lambda cells: [*cells, "7"],
    "word": lambda cells: [*cells[:-2], "oops", cells[-1]],
    "not finite": lambda cells: [*cells[:-2], "nan", cells[-1]],
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
@pytest.mark.parametrize("separator", " \t,")
@pytest.mark.parametrize(
    "text",
    [
        log(),
        log("{f1} {s1} {f2} {s2}"),
        log("{run} {f1} {s1}"),
        "Run Fitness Solution\n" + log("{run} {f1} {s1}"),
    ],
    ids=["five columns", "four columns", "three columns", "header"],
)
def test_a_malformed_line_is_reported_with_its_file_and_number(text, separator, damage):
    rows = [line.split() for line in text.splitlines()]
    for place in (len(rows) - len(STEPS), 3, len(rows) - 1):
        damaged = [damage(row) if number == place else row for number, row in enumerate(rows)]
        with pytest.raises(LonscapeError, match=rf"^bad\.txt, line {place + 1}\b"):
            read({"bad.txt": "\n".join(map(separator.join, damaged))})


def test_a_fault_in_an_archive_names_the_archive_too():
    with pytest.raises(LonscapeError, match=r"^ils\.zip: run2\.dat, line 3\b"):
        read(
            {"ils.zip": zipped(ONE_FILE_A_RUN | {"run2.dat": ONE_FILE_A_RUN["run2.dat"] + "3 1000 x 0001\n"})}
        )


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"table.csv": "genotype,fitness\n00,1\n01,2\n"}, "lonscape ingest table"),
        ({"lon.RData": gzip.compress(b"RDX3")}, "save it as GraphML"),
        ({"empty.txt": ""}, "Left out empty.txt"),
        ({"broken.zip": b"PK\3\4 no more"}, "damaged"),
        ({"x.txt": "".join(f"1,{step},0.{step},0.5,0.25\n" for step in range(12))}, "decimal numbers"),
        ({"run1.dat": log("{s1} {f1} {s2} {f2}")}, "line 1, column 1: '0001' looks like a solution"),
        ({"x.txt": "f1 f2 Solution1 Solution2 Run\n1 8 a b 1\n2 7 b c 1\n"}, "two objectives"),
        (
            {"x.zip": zipped({"x.csv": "genotype,fitness\n00,1\n"})},
            "Left out x.csv.*has the columns genotype",
        ),
        ({"x.csv": "Run,Fitness,Solution\n1,5,1.01E+19\n"}, "spreadsheet has rounded"),
    ],
)
def test_other_content_is_refused_with_its_cause(files, cause):
    with pytest.raises(LonscapeError, match=cause):
        read(files)


def test_an_archive_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("ingest.readers.networks.bundles.MAX_BYTES", 10_000)
    with pytest.raises(LonscapeError, match="the limit"):
        read({"big.zip": zipped({"run1.dat": "1 a 1 a\n" * 2_000})})


def test_a_workbook_reads_as_its_text_does():
    content = io.BytesIO()
    rows = [(run, FITNESS[s1], s1, FITNESS[s2], s2) for run, s1, s2 in STEPS]
    pd.DataFrame(rows, columns=["run", "fit1", "node1", "fit2", "node2"]).to_excel(content, index=False)
    assert edges_of(read({"trace.xlsx": content.getvalue()})[0]) == EDGES


def test_the_direction_is_never_guessed(lonscape, tmp_path):
    (tmp_path / "ils.txt").write_text(log())
    refused = lonscape("ingest", "network", tmp_path / "ils.txt", "--no-store")
    assert refused.code == 1
    assert "--minimise or --maximise" in refused.messages

import itertools
import re

import numpy as np
import pytest

from ingest.readers.fitness_table import read_fitness_table
from ingest.recipes.discrete import plan_table
from search.errors import LonscapeError
from search.work import SERIAL

FITNESS = {f"{number:04b}": number * 7 % 16 + 0.25 for number in range(16)}


def read(text, **options):
    return read_fitness_table(("table.csv", text.encode()), **options)


def contents(table):
    return dict(zip(table.space.genotypes(np.arange(table.space.size)), table.fitness, strict=True))


def written(header, row, fitness=FITNESS):
    """`row` may use the genotype g, its loci a to d, its count of ones, the fitness f and the number n."""
    rows = [
        row.format(g=g, f=f, n=n, ones=g.count("1"), sd=f / 7, **dict(zip("abcd", g, strict=True)))
        for n, (g, f) in enumerate(fitness.items())
    ]
    return "\n".join([header, *rows]) + "\n"


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("genotype,fitness", "{g},{f}"),
        ("Fitness;Genotype", "{f};{g}"),
        ("bits\ty", "{g}\t{f}"),
        ("", "{g} {f}"),
        ("", "{f} {g}"),
        ("", "{n} {g} {f}"),
        ("", "{a},{b},{c},{d},{f}"),
        ("id solution fitness", "{n} {g} {f}"),
        ("a,b,c,d,growth", "{a},{b},{c},{d},{f}"),
        ("growth,a,b,c,d", "{f},{a},{b},{c},{d}"),
        ("genotype,replicates,mean", "{g},3,{f}"),
        ("a,b,c,d,fitness", "{a}.0,{b}.0,{c}.0,{d}.0,{f}"),
        (",0,1,2,3,fitness", "{n},{a},{b},{c},{d},{f}"),
        ("0,1,2,3,4", "{a},{b},{c},{d},{f}"),
        ("sample,a,b,c,d,y", "{n},{a},{b},{c},{d},{f}"),
        ("sequences,pos1,pos2,pos3,pos4,fitness", "{g},{a},{b},{c},{d},{f}"),
        ("code,a,b,c,d,y", "{g},{a},{b},{c},{d},{f}"),
        ("sequences,pos1,pos2,pos3,pos4,fitness", "{n:b},{a},{b},{c},{d},{f}"),
        ("AAs,AA1,AA2,AA3,AA4,fitness,active", "{g},{a},{b},{c},{d},{f},{ones}"),
        ("Variants,HD,Count input,Fitness", "{g},{ones},{n},{f}"),
        ("mutant,mutated_sequence,DMS_score,DMS_score_bin", "A1{n}G,{g},{f},{a}"),
        ("genotype,fitness", "'{g}',{f}"),
        ("genotype,fitness", '"[{a}, {b}, {c}, {d}]",{f}'),
        ("genotype,fitness", "\"('{a}', '{b}', '{c}', '{d}')\",{f}"),
        ("genotype,fitness", "{a} {b} {c} {d},{f}"),
    ],
)
def test_one_table_in_many_shapes(header, row):
    assert contents(read(written(header, row))) == FITNESS


@pytest.mark.parametrize(
    ("header", "row", "complaint", "options"),
    [
        ("bits,ones,fitness", "{g},{ones},{f}", "bits may not be a locus", {"genotype": ["bits"]}),
        ("a,b,c,d,ones,y", "{a},{b},{c},{d},{ones},{f}", "ones may not", {"ignore": ["ones"]}),
        ("a,b,c,d,alive,y", "{a},{b},{c},{d},{a},{f}", "alive may not", {"genotype": ["a..d"]}),
        ("name,a,b,c,d,y", "s{n},{a},{b},{c},{d},{f}", "name may not", {"genotype": ["2..5"]}),
        ("a,b,c,d,fitness,sd", "{a},{b},{c},{d},{f},{sd}", "sd may not", {"ignore": ["SD"]}),
        ("genotype,mean,sd", "{g},{f},{sd}", "could be any of mean, sd", {"fitness": "mean"}),
        ("bits,mean,sd", "{g},{f},{sd}", "could be any of", {"fitness": "2", "genotype": ["1"]}),
    ],
)
def test_a_doubtful_column_is_asked_about(header, row, complaint, options):
    with pytest.raises(LonscapeError, match=complaint):
        read(written(header, row))
    assert contents(read(written(header, row), **options)) == FITNESS


def test_a_replicate_number_is_not_taken_for_a_locus():
    text = written("bits,run,fitness", "{g},1,{f}\n{g},2,{sd}")
    with pytest.raises(LonscapeError, match="bits may not be a locus"):
        read(text)
    with pytest.raises(LonscapeError, match=r"lines 2 and 3 .* --average-repeats"):
        read(text, genotype=["bits"])
    means = {genotype: (value + value / 7) / 2 for genotype, value in FITNESS.items()}
    assert contents(read(text, genotype=["bits"], average_repeats=True)) == pytest.approx(means)


def test_rows_that_agree_are_merged_exactly():
    table = read("genotype,fitness\n0,0.1\n1,0.7\n0,0.1\n0,0.1\n")
    assert contents(table) == {"0": 0.1, "1": 0.7}
    assert "same genotype: 2" in table.notes[-1]


def test_categorical_loci_keep_their_names_and_symbols():
    grid = itertools.product(["adam", "sgd"], ["0.1", "0.01", "0.001"], ["8", "16", "None"])
    expected = {",".join(row): float(number) for number, row in enumerate(grid)}
    table = read("solver,rate,depth,loss\n" + "".join(f"{row},{n + 0.5}\n" for row, n in expected.items()))
    assert [locus.name for locus in table.space.loci] == ["solver", "rate", "depth"]
    assert contents(table) == {row: number + 0.5 for row, number in expected.items()}


def test_amino_acids_that_spell_a_missing_value_are_genotypes():
    assert contents(read("seq,fitness\nNA,1\nNN,2\nAN,3\n")) == {"AN": 3, "NA": 1, "NN": 2}


def test_letter_case_counts_only_where_it_marks_alleles():
    assert contents(read("seq,y\nAC,1\nag,2\nTC,3\n")) == {"AC": 1, "AG": 2, "TC": 3}
    assert contents(read("seq,y\nAB,1\nab,2\naB,3\n")) == {"AB": 1, "aB": 3, "ab": 2}
    assert contents(read("one,two,y\nAA,b,1\nAa,b,2\nAA,B,3\n")) == {"AA,B": 3, "AA,b": 1, "Aa,b": 2}


@pytest.mark.parametrize(
    "cells",
    [
        ["WT", "V9A", "D40C", "V9A:D40C"],
        ["", "V9A", "D40C", '"D40C, V9A"'],
        ["V9V", "V9A+D40=", "D40C", "V9A-D40C"],
        ["p.=", "p.V9A", "p.D40C", "p.[V9A;D40C]"],
    ],
)
def test_mutations_become_the_residues_at_the_positions_that_change(cells):
    table = read("mutant,score\n" + "".join(f"{cell},{n}.5\n" for n, cell in enumerate(cells)))
    assert contents(table) == {"VD": 0.5, "AD": 1.5, "VC": 2.5, "AC": 3.5}
    assert [locus.name for locus in table.space.loci] == ["9", "40"]


def test_strings_that_only_look_like_mutations_stay_strings():
    assert contents(read("seq,y\nA1B,1\nB1B,2\nA2B,3\n")) == {"A1B": 1, "A2B": 3, "B1B": 2}


def test_a_table_without_any_neighbours_is_refused():
    [recipe] = plan_table(("tours.csv", b"tour,length\n123,5\n213,4\n321,6\n"), maximise=False).recipes
    with pytest.raises(LonscapeError, match="none has a neighbour"):
        recipe.compute(SERIAL)


def test_a_summary_row_is_not_taken_for_a_genotype():
    with pytest.raises(LonscapeError, match="line 18, column 'genotype': 'Mean' has symbols that no other"):
        read(written("genotype,fitness", "{g},{f}") + "Mean,7.75\n")


def test_symbols_beyond_ascii():
    assert contents(read("a,b,y\nthé,x,1\nthe\u0301,y,2\n")) == {"thé,x": 1, "thé,y": 2}
    assert contents(read("genotype,fitness\nα+,1\nβ+,2\nα−,3\n")) == {"α+": 1, "α−": 3, "β+": 2}


def test_rows_without_a_fitness_are_left_out_and_counted():
    table = read("genotype,fitness\n00,1\n01,\n10,NA\n11,4\n")
    assert contents(table) == {"00": 1, "11": 4}
    assert table.notes == ["Rows without a fitness left out: 2, from line 3."]


def test_the_order_of_the_rows_makes_no_difference():
    backwards = read(written("genotype,fitness", "{g},{f}", dict(reversed(FITNESS.items()))))
    assert list(contents(backwards).items()) == list(FITNESS.items())


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("genotype,fitness\n0,1\n1,2\n10,3\n11,4\n100,5\n", {}, "dropped leading zeros"),
        ("genotype,fitness\nAA,1\nAB,2\nABC,3\n", {}, "line 4, column 'genotype': 'ABC' has length 3"),
        ("genotype,fitness\n00,1\n01,-inf\n", {}, "line 3, column 'fitness': '-inf' is infinite"),
        ("genotype,fitness\n00,1\n01,2\n10,dead\n", {}, "line 4, column 'fitness': 'dead' is not a number"),
        ("genotype,fitness\n00,1\n,2\n", {}, "line 3, column 'genotype': an empty cell is no genotype"),
        ("a,b,fitness\n0,0,1\n0,1,2\n1,NA,3\n", {}, "line 4, column 'b': 'NA' is no genotype"),
        ("mutant,y\nV39A,1\nV39C,2\nD39A,3\n", {}, "line 4, column 'mutant': 'D39A' has D as the wild type"),
        ("mutant,y\nV39A,1\nV39C,2\nV39insA,3\n", {}, "line 4, column 'mutant': 'V39insA' is neither"),
        ("mutant,y\nV39A,1\nV39C:V39A,2\n", {}, "line 3, column 'mutant': 'V39C:V39A' changes one position"),
        ("a,b,y\n0,0,1\n0,1,2\n1,#N/A,3\n", {}, "line 4, column 'b': '#N/A' is no genotype"),
        ("a,b,y\non,0,1\noff,0,2\nOn,1,3\n", {}, "locus a has both 'On' and 'on'"),
        ("fitness\n1.5\n2.5\n", {}, "needs a column of genotypes"),
        ("seq,note\nAA,x\nAB,y\n", {}, "has no column of numbers"),
        ("a,y\n0,1\n1,2\n", {"fitness": "z"}, "no column 'z'. Give one of a, y, or a number from 1 to 2"),
        ("a,y\n0,1\n1,2\n", {"fitness": "y", "genotype": ["y"]}, "cannot be both"),
        ("a,y\n0,1\n1,2\n", {"ignore": ["a"], "genotype": ["a"]}, "leaves out every column"),
        (f"seq,y\n{'A' * 10_001},1\n", {}, "has 10,001 loci"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_tables_are_refused_with_the_cause(text, options, message):
    with pytest.raises(LonscapeError, match=re.escape(message)):
        read(text, **options)

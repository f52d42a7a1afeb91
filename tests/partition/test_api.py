import tarfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import splitweight as sw
from splitweight.errors import InputError, InputWarning
from splitweight.partition.inputs.alignment import Alignment
from splitweight.report.partition_figure import draw_test
from splitweight.simulate.sequences import simulate_sequences
from splitweight.trees.read import parse_trees

TREE = "((a:0.05,b:0.05):0.05,(c:0.05,d:0.05):0.05,e:0.05);"
LONG_E = TREE.replace("e:0.05", "e:0.4")


def sequences(newick, seed, n_sites=600):
    tree = parse_trees(newick)
    return Alignment(tree.taxa, simulate_sequences(tree, n_sites, seed=seed)).sequences()


def write_fasta(path, rows):
    path.write_text("".join(f">{name}\n{row}\n" for name, row in rows.items()))
    return path


@pytest.fixture(scope="module")
def parts():
    return sequences(TREE, 1), sequences(TREE, 2), sequences(LONG_E, 3)


def test_the_changed_taxon_contributes_most(parts):
    result = sw.partition_test(parts[0], parts[2])
    assert result.p_value == 0.001
    assert result.strongest.top_taxa()[0].taxon == "e"
    assert all("e" in pair.taxa for pair in result.strongest.top_pairs(4))
    assert sum(share for _, share in result.strongest.top_taxa()) == pytest.approx(1)


def test_the_seed_decides_the_permutations_only(parts):
    drawn = sw.partition_test(*parts[:2], seed=None)
    again, other = (sw.partition_test(*parts[:2], seed=drawn.seed + i) for i in (0, 1))
    assert np.array_equal(drawn.null, again.null)
    assert not np.array_equal(drawn.null, other.null)
    assert drawn.statistic == other.statistic


def test_taxa_may_be_in_any_order_and_partly_shared(parts):
    expected = sw.partition_test(*parts[:2]).to_dict()
    other = {"extra": "A" * 600, "gaps": "-" * 600} | dict(reversed(parts[1].items()))
    with pytest.warns(InputWarning, match=r"2 taxa \(extra, gaps\)"):
        assert sw.partition_test(parts[0] | {"gaps": "A" * 600}, other).to_dict() == expected


def test_descriptions_after_names_are_ignored(parts):
    described = [{f"{name} gene {i}": row for name, row in parts[i].items()} for i in (0, 1)]
    with pytest.warns(InputWarning, match="first word"):
        assert sw.partition_test(*described).statistic == sw.partition_test(*parts[:2]).statistic


def test_charsets_give_the_same_table_as_separate_alignments(parts, tmp_path):
    matrix = "\n".join(f"{name} {''.join(part[name] for part in parts)}" for name in parts[0])
    (tmp_path / "all.nex").write_text(
        f"#NEXUS\nbegin data; dimensions ntax=5 nchar=1800; matrix\n{matrix};\nend;\n"
        "begin sets; charset x = 1-600; charset y = 601-1200; charset z = 1201-.; end;"
    )
    result = sw.partition_test(tmp_path / "all.nex")
    assert result.subsets == ["x", "y", "z"]
    assert result.holm.tolist() == sw.partition_test(*parts).holm.tolist()
    assert result.holm[0] > 0.05
    assert result.holm[1] == result.holm[2] == result.p_value == 0.003
    assert sw.partition_test(tmp_path / "all.nex", subsets=["z", "x"]).subsets == ["z", "x"]
    assert abs(sw.partition_test(tmp_path / "all.nex", scan=True).breakpoint - 1200) < 60
    with pytest.warns(InputWarning, match="too few to reach"):
        sw.partition_test(tmp_path / "all.nex", permutations=19)


def test_groups_of_loci_from_a_folder(tmp_path):
    for i in range(12):
        write_fasta(tmp_path / f"{i}.fasta", sequences(LONG_E if i % 2 else TREE, i, 150))
    table = tmp_path / "groups.csv"
    table.write_text("".join(f"{i},{'xy'[i % 2]}\n" for i in range(12)))
    result = sw.partition_test(tmp_path, groups=table)
    assert (result.unit, result.strongest.n_loci) == ("loci", (6, 6))
    assert result.p_value < 0.02

    table.write_text("0,x\n1,y\n2,x\n3,y\n")
    with pytest.warns(InputWarning, match="only 6 ways"):
        sw.partition_test(*(tmp_path / f"{i}.fasta" for i in range(4)), groups=table)


def test_pairs_without_a_logdet_add_nothing_and_are_counted(parts):
    with pytest.warns(InputWarning, match="5 of 15 pairs"):
        result = sw.partition_test(*(part | {"f": "AC" * 300} for part in parts[:2]))
    assert result.statistic == pytest.approx(sw.partition_test(*parts[:2]).statistic)
    assert result.strongest.outcome.undefined_in_null == pytest.approx(1 / 3)


def test_a_comparison_without_shared_taxa_does_not_stop_the_others(parts):
    with pytest.warns(InputWarning) as notes:
        result = sw.partition_test(parts[0], parts[2], {"x": "ACGT", "y": "ACGT"})
    assert result.holm.tolist() == [0.003, 1, 1]
    assert any("no pair to compare" in str(note.message) for note in notes)


def test_identical_sequences_give_p_of_1():
    same = {"a": "ACGT" * 50, "b": "ACGT" * 50}
    assert sw.partition_test(same, same).p_value == sw.partition_test(same, scan=True).p_value == 1


HARD = Path(__file__).parents[1] / "data/hard"
PAIR = {"a": "ACGT", "b": "ACGT"}


@pytest.mark.parametrize(
    ("alignments", "options", "message"),
    [
        ([], {}, "no alignment"),
        ([PAIR], {}, "at least two subsets"),
        ([PAIR] * 101, {}, "101 subsets, and the limit"),
        ([{str(i): "A" for i in range(2001)}] * 2, {}, "2,001 taxon names"),
        ([PAIR, {"a": "ACGT", "c": "ACGT"}], {}, "share 1 taxa"),
        ([PAIR, {"a": "ACGT", "b": "CAGT"}], {}, "no pair of taxa has a logDet"),
        ([PAIR, {"a": "AC--", "b": "--GT"}], {}, "no pair of taxa has a logDet"),
        ([PAIR] * 2, {"permutations": 0}, "permutations must be"),
        ([PAIR] * 2, {"seed": -1}, "seed must not"),
        ([PAIR] * 2, {"partitions": HARD / "typed_charset.nex"}, "cuts one alignment"),
        ([PAIR] * 2, {"subsets": ["x"]}, "unknown subset"),
        ([PAIR] * 2, {"scan": True}, "a scan takes one alignment"),
        ([PAIR], {"scan": True, "groups": "g"}, "a scan takes no"),
        ([PAIR], {"scan": True}, "needs 100 sites"),
        (["absent.fasta"] * 2, {}, "absent.fasta: No such file"),
    ],
)
def test_faults(alignments, options, message):
    with pytest.raises(InputError, match=message):
        sw.partition_test(*alignments, **options)


def test_a_folder_without_alignments(tmp_path):
    with pytest.raises(InputError, match="this folder has no"):
        sw.partition_test(tmp_path)


@pytest.mark.filterwarnings("ignore::splitweight.errors.InputWarning")
def test_baobab_loci(shared_data, tmp_path):
    with tarfile.open(shared_data / "baobab" / "alignments.tar.gz") as archive:
        for member in archive:
            if member.name.endswith(".fasta"):
                (tmp_path / member.name.split("/")[-1]).write_bytes(
                    archive.extractfile(member).read()
                )
    (tmp_path / "groups").write_text("".join(f"{i},{i % 2}\n" for i in range(372)))
    result = sw.partition_test(tmp_path, groups=tmp_path / "groups")
    assert (result.strongest.n_loci, len(result.strongest.taxa)) == ((186, 186), 16)
    assert result.p_value > 0.01  # odd against even is a true null


def test_taxa_are_chosen_and_a_breakpoint_by_chance_is_not_drawn():
    rng = np.random.default_rng(0)
    root = rng.choice(list("ACGT"), 400)
    rows = {
        n: "".join(np.where(rng.random(400) < 0.1, np.roll(root, i), root))
        for i, n in enumerate("abcd")
    }
    halves = [
        {name: row[part] for name, row in rows.items()} for part in (slice(200), slice(200, None))
    ]
    three = ({name: half[name] for name in "abd"} for half in halves)
    assert (
        sw.partition_test(*halves, taxa=list("abd")).to_dict()
        == sw.partition_test(*three).to_dict()
    )
    with pytest.raises(InputError, match="unknown taxon 'x'"):
        sw.partition_test(*halves, taxa=["a", "x"])
    scanned = sw.partition_test(rows, scan=True)
    assert scanned.p_value > 0.05 and not scanned.breakpoints
    assert [line.get_label() for line in draw_test(scanned).axes[0].lines][1:] == [
        "95% of permuted maxima"
    ]


@pytest.mark.filterwarnings("ignore::splitweight.InputWarning")
def test_the_level_holds_among_the_tiny_subsets_that_are_not_refused():
    rng, p_values = np.random.default_rng(0), []
    while len(p_values) < 300:
        root = rng.choice(list("ACGT"), 205)
        rows = {
            n: "".join(np.where(rng.random(205) < 0.2, rng.permutation(root), root)) for n in "abcd"
        }
        parts = (
            {name: row[part] for name, row in rows.items()} for part in (slice(5), slice(5, None))
        )
        with suppress(InputError):
            p_values.append(sw.partition_test(*parts, permutations=199, seed=len(p_values)).p_value)
    assert 0.01 < np.mean(np.array(p_values) <= 0.05) < 0.08

from pathlib import Path

import pytest
import yaml

from splitweight import InputError
from splitweight.study.config import load_config
from splitweight.study.experiments.pairs.panels import heatmap_figures

ROOT = Path(__file__).parents[2]
TWO = "species_trees: {newick: ['((a,b),(c,d));', '((a,c),(b,d));']}"
HYBRID = "network: '((a:2,(b:1)#H1:1):1,(#H1:1::0.1,c:2):1);'"


def load(text):
    return load_config(ROOT, yaml.safe_load(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("replicate: 5", "key replicate: .*did you mean 'replicates'"),
        ("replicates: 0", "key replicates: 0 is less"),
        ("replicates: many", "key replicates: 'many' is not"),
        ("sample_sizes: [50, 1]", "key sample_sizes.1:"),
        ("run: [taxa9]", "key run: .*did you mean 'taxa8'"),
        ("experiments: {x: {species_tree: {all_rooted: 4}}}", "key experiments.x.species_tree:"),
        ("experiments: {a/b: {species_trees: {all_rooted: 4}}}", "'a/b' does not match"),
        ("experiments: {x: {species_trees: {all_rooted: 4}}}", "x.edge_weights: is needed"),
        ("experiments: {x: {species_trees: {}}}", "x.species_trees: give exactly one"),
        ("{run: [x], experiments: {x: {species_trees: {file: no.nwk}}}}", "file: no.nwk: no such"),
        ("experiments: {taxa8: {edge_weights: {constant: 1}}}", "exactly one of constant, uniform"),
        ("experiments: {taxa8: {edge_weights: {uniform: [2, 1]}}}", "uniform: 2 is above 1"),
        ("experiments: {taxa8: {edge_weights: {uniform: [-1, 1]}}}", "edge_weights.uniform.0"),
        ("experiments: {taxa8: {edge_weights: {uniform: [.nan, 1]}}}", "edge_weights.uniform"),
        ("experiments: {taxa8: {pairs: [[1, 16]]}}", "taxa8.pairs: .* 15 trees"),
        ("experiments: {taxa8: {pairs: [[1, 2], [2, 1]]}}", "taxa8.pairs: .*twice"),
        ("experiments: {taxa8: {species_trees: {nni: 2}}}", "nni: needs 1 tree"),
        ("experiments: {nni8: {species_trees: {nni: 6}}}", "nni: 8 taxa allow at most 5"),
        ("experiments: {nni8: {species_trees: {birth_death: {death: 1}}}}", "below the birth"),
        ("experiments: {distances4: {sample_sizes: [50000]}}", "robinson_foulds: .*limited"),
        ("datasets: {taxa8: {trees: x}}", "taxa8: this name is already in use"),
        (f"experiments: {{figure02: {{{TWO}}}}}", "figure02: this name is already in use"),
        ("methods: {ward: {clusterer: KMeans}}", "methods.ward: is the name of a built-in"),
        ("methods: {m: {clusterer: KMean}}", "methods.m: unknown clusterer"),
        ("figures: {figure06: {methods: [kmean]}}", "figure06.methods: unknown"),
        ("datasets: {d: {trees: x, method: wart}}", "datasets.d.method: 'wart' is not one of"),
        ("datasets: {d: {trees: x, k: 101}}", "datasets.d.k: 101 is greater"),
        ("methods: {m: {clusterer: Ward, scaling: log}}", "methods.m.scaling: 'log' is not"),
        ("methods: {m: {command: 'a {trees}'}}", "m.command: must have {labels}"),
        ("methods: {m: {command: 'a {trees} > {labels}'}}", "m.command: meets no shell"),
        ('methods: {m: {command: "a \'{trees} {labels}"}}', "m.command: No closing quotation"),
        ("methods: {m: {command: 'a {trees} {labels}', pca: 2}}", "m.pca: has no effect"),
        ("methods: {m: {pca: 2}}", "methods.m: give exactly one"),
        ("experiments: {x: {network: '((a:1,b:1):1,c:2);'}}", "x.network: .*or a hybrid"),
        ("experiments: {x: {network: '((a:1,(b:1)#H1:1):1,c:2);'}}", "x.network: #H1 must stand"),
        (f"experiments: {{x: {{{HYBRID}, sample_sizes: [3]}}}}", "3 loci leave none"),
        (f"experiments: {{x: {{{HYBRID}, groups: [[1, 2]]}}}}", "x.groups: does not go with"),
        ("experiments: {taxa8: {groups: [[1, 2, 16]]}}", "taxa8.groups: .* 15 trees"),
        ("datasets: {d: {trees: x, alignments: y}}", "datasets.d: give exactly one"),
        ("seed: null", "'seed' is a required"),
        ("datasets: {d: {trees: no.nwk}}", "datasets.d.trees: no.nwk: no such"),
    ],
)
def test_a_fault_gets_one_message_naming_the_key(text, message):
    with pytest.raises(InputError, match=message):
        load(text)


@pytest.mark.parametrize(
    ("trees", "message"),
    [("((a,b),c);\n((a,c),b;", "x.species_trees: .*tree 2, line 2"), ("((a,b),c);", "at least 2")],
)
def test_a_species_file_is_checked_with_the_config(tmp_path, trees, message):
    (path := tmp_path / "trees.nwk").write_text(trees)
    with pytest.raises(InputError, match=message):
        load_config(ROOT, {"experiments": {"x": {"species_trees": {"file": str(path)}}}})


def test_numbers_given_as_text_are_read():
    config = load("{sample_sizes: ['7', ['3', '9']], baobab: {estimate: 'True', starts: '5'}}")
    assert config["experiments"]["taxa8"]["sample_sizes"] == [[3, 9], [7, 7]]
    assert (config["baobab"]["estimate"], config["baobab"]["starts"]) == (True, 5)


def test_whole_floats_are_integers():
    assert repr(load("replicates: 3.0")["replicates"]) == "3"


def test_a_change_to_one_experiment_leaves_those_that_share_an_anchor():
    config = load("experiments: {taxa8: {edge_weights: {uniform: null, constant: 2}}, nni8: null}")
    assert config["experiments"]["taxa8"]["edge_weights"] == {"constant": 2}
    assert config["experiments"]["taxa16"]["edge_weights"] == {"uniform": [0.5, 2]}
    assert "nni8" not in config["run"]


def test_figures_follow_what_is_run():
    config = load(f"{{run: [x, nni8], sample_sizes: [9], experiments: {{x: {{{TWO}}}}}}}")
    assert set(heatmap_figures(config, {n: config["experiments"][n] for n in config["run"]})) == {
        "figure08",
        "x",
    }


def test_what_the_command_line_cannot_spell_is_mended():
    config = load(
        "{run: nni8, sample_sizes: 50, outdir: 2024, baobab.starts: '7', experiments.nni16: 'null'}"
    )
    assert (config["run"], config["sample_sizes"], config["outdir"]) == (["nni8"], [50], "2024")
    assert (config["baobab"]["starts"], "nni16" in config["experiments"]) == (7, False)
    assert load("run: nni8,example")["run"] == ["nni8", "example"]

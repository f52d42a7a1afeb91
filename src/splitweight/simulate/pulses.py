"""Random species networks whose gene flow is known."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from splitweight.simulate.networks import Network, Reticulation
from splitweight.simulate.species_trees import birth_death_topology
from splitweight.trees.read import parse_trees
from splitweight.trees.rooting import clades_of
from splitweight.trees.treeset import TreeSet


class Pulse(NamedTuple):
    """At this time, lineages on the edge above `recipient` trace back to that above `donor`."""

    recipient: int
    donor: int
    time: float


def random_network(
    n_taxa: int, are_near: Sequence[bool], rng: np.random.Generator
) -> tuple[TreeSet, list[Pulse]]:
    """A species tree and pulses between different lineages, each at any time that they share."""
    while True:
        tree = ultrametric_tree(n_taxa, rng)
        drawn = (random_pulse(tree, is_near, rng, rng.random()) for is_near in are_near)
        pulses = [pulse for pulse in drawn if pulse]
        if len({end for pulse in pulses for end in pulse[:2]}) == 2 * len(are_near):
            return tree, pulses


def ultrametric_tree(n_taxa: int, rng: np.random.Generator) -> TreeSet:
    """A pure-birth topology in which each node is 0.5 to 2 units older than its older child."""
    tree = parse_trees(birth_death_topology(n_taxa, rng))
    age, gap = np.zeros(len(tree.parent)), rng.uniform(0.5, 2, len(tree.parent))
    for node, above in enumerate(tree.parent[:-1]):
        age[above] = max(age[above], age[node] + gap[above])
    return replace(tree, length=np.append(age[tree.parent[:-1]] - age[:-1], np.nan))


def random_pulse(
    tree: TreeSet, is_near: bool, rng: np.random.Generator, when: float = 0.5
) -> Pulse | None:
    """Between two lineages that live at one time, and are one NNI apart or further.

    `when` is from 0, the end of their time together, to 1, its start.
    """
    clades, age = clades_of(tree), _ages(tree)
    top, root = age[tree.parent], len(age) - 1
    start, end = np.maximum.outer(age, age)[:-1, :-1], np.minimum.outer(top, top)[:-1, :-1]
    # The inner edges between two lineages are those above just one of them, in the unrooted tree.
    above = (clades[:, None] <= clades[None, :-1]).all(axis=2) & ~np.eye(root + 1, root, dtype=bool)
    apart = above[:-1, None] ^ above[None, :-1]
    at_root = np.flatnonzero(tree.parent == root)
    n_edges = apart.sum(axis=2) - apart[:, :, at_root].all(axis=2)
    n_edges[at_root] -= 1
    n_edges[:, at_root] -= 1
    pairs = np.argwhere((start < end) & (n_edges == 1 if is_near else n_edges > 1))
    if not len(pairs):
        return None
    recipient, donor = rng.choice(pairs).tolist()
    return Pulse(recipient, donor, (start + when * (end - start))[recipient, donor])


def with_pulses(tree: TreeSet, pulses: list[Pulse], share: float) -> Network:
    """The network of an ultrametric tree in which each pulse takes this share of lineages."""
    parent, age = tree.parent.tolist(), _ages(tree).tolist()

    def cut(node: int, time: float) -> int:
        while age[parent[node]] <= time:
            node = parent[node]
        parent.append(parent[node])
        age.append(time)
        parent[node] = len(age) - 1
        return parent[node]

    ends = []
    for recipient, donor, time in pulses:
        ends.append([cut(recipient, time), len(age) + 1])
        parent.append(cut(donor, time))
        age.append(time - 1e-9)
        age[ends[-1][0]] -= 1e-9
    order = np.argsort(age, kind="stable")
    place, above = np.append(np.argsort(order), -1).astype(np.int32), np.array(parent)[order]
    length = np.where(above >= 0, np.array(age)[above] - np.array(age)[order], np.nan)
    taxon = np.append(tree.taxon, np.full(3 * len(pulses), -1, np.int32))[order]
    joined = TreeSet(tree.taxa, np.array([0, len(age)]), place[above], taxon, length)
    return Network(
        joined, tuple(Reticulation(int(place[a]), int(place[b]), share) for a, b in ends)
    )


def _ages(tree: TreeSet) -> np.ndarray:
    age = np.zeros(len(tree.parent))
    for node, above in enumerate(tree.parent[:-1]):
        age[above] = age[node] + tree.length[node]
    return age

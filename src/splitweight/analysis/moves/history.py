"""A species tree as its sides, and the moves that can be made on it.

A side is the subtree that lies beyond one end of an edge. Side `2 * node` is the one below that
node, and `side ^ 1` is all the rest.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splitweight.trees.quartets import Quartets, States
from splitweight.trees.rooting import clades_of
from splitweight.trees.treeset import TreeSet

Values = NDArray[np.float64]

_DRAWN = 32
_PAIRINGS = np.array([[0, 1, 2, 3], [0, 2, 1, 3], [0, 3, 1, 2]])


class Regraft(NamedTuple):
    """One side is pruned, and joined to another."""

    mover: int
    target: int


class Change(NamedTuple):
    """What a move does to each quartet.

    Attributes
    ----------
    state : its new resolution, or 0 if it keeps the tree's
    path : the new middle path, as far as the target's edge
    runs_on : whether that path goes on along the target's edge
    """

    state: States
    path: Values
    runs_on: NDArray[np.bool_]


class History:
    """A binary tree with three clades at its root. Lengths are in coalescent units."""

    def __init__(self, tree: TreeSet, rng: np.random.Generator) -> None:
        self.tree, self._rng = tree, rng
        parent, root = tree.parent.tolist(), len(tree.parent) - 1
        leaving: list[list[int]] = [[2 * node + 1] for node in range(root)] + [[]]
        for node in range(root):
            leaving[parent[node]].append(2 * node)
        self._tail = [end for node in range(root) for end in (parent[node], node)]
        self.sides = range(2 * root)
        # The two sides into which a side parts; none at a tip.
        self.onward = [
            [s for s in leaving[self._tail[side ^ 1]] if s != side ^ 1] for side in self.sides
        ]

        clades = clades_of(tree)
        self.members = np.stack([clades, clades[-1] & ~clades], axis=1).reshape(-1, clades.shape[1])
        self.members.flags.writeable = False
        # Taxa drawn by a coin at each node, so that a small subtree has a voice beside a large one.
        self._drawn = np.empty((len(self.sides), _DRAWN), np.int32)
        for side in [*self.sides[::2], *self.sides[::-2]]:
            parts = (
                self._drawn[self.onward[side]] if self.onward[side] else [tree.taxon[side // 2]] * 2
            )
            self._drawn[side] = np.where(rng.random(_DRAWN) < 0.5, *parts)
        self.measure(np.nan_to_num(tree.length[:root], nan=1))

    def measure(self, lengths: Values) -> None:
        """Give each node's edge its length."""
        self.lengths = lengths
        vars(self).pop("_distances", None)

    def around_edges(self) -> list[list[int]]:
        """For each inner edge, the four sides that meet there; the first two are below it."""
        inner = (side for side in self.sides[::2] if self.onward[side])
        return [self.onward[side] + self.onward[side ^ 1] for side in inner]

    def draw(self, sides: NDArray[np.intp] | list[list[int]]) -> Quartets:
        """A taxon of each side, for rows of four sides."""
        sides = np.array(sides, np.intp).reshape(-1, 4)
        return self._drawn[sides, self._rng.integers(_DRAWN, size=sides.shape)]

    def passed(self, move: Regraft) -> list[int]:
        """The sides along a move: the one that it leaves, those that it passes, and its target."""
        passed, here = [], move.mover ^ 1
        inside = self._drawn[move.target, 0]
        while here != move.target:
            one, other = self.onward[here]
            here, beside = (one, other) if self.members[one, inside] else (other, one)
            passed.append(beside)
        return [*passed, move.target]

    def n_edges(self, move: Regraft) -> int:
        """How many edges a move crosses: 1 for an NNI."""
        return len(self.passed(move)) - 2

    def moves_near(self, move: Regraft) -> Iterator[Regraft]:
        """This move and those with an end one edge further, in both directions."""
        ends = [move, *([self.mirrored(move)] if self.n_edges(move) == 1 else [])]
        for pair in ends:
            for one in self._sides_near(pair.mover):
                for other in self._sides_near(pair.target):
                    apart = not (self.members[one] & self.members[other]).any() and one != other ^ 1
                    if apart and self.n_edges(Regraft(one, other)) > 0:
                        yield from (Regraft(one, other), Regraft(other, one))

    def mirrored(self, move: Regraft) -> Regraft:
        """The same NNI, told of the other two sides."""
        return Regraft(*self.passed(move)[:2])

    def states(self, quartets: Quartets) -> States:
        """How the tree resolves each quartet."""
        return _shortest_pairing(
            self._steps[self._tip_nodes(quartets)[:, :, None], quartets[:, None]]
        )[0]

    def change(self, move: Regraft, quartets: Quartets) -> Change:
        """A move changes only quartets with one taxon in its mover."""
        state, path = np.zeros(len(quartets), np.int8), np.zeros(len(quartets))
        moving, beyond = self.members[move.mover][quartets], self.members[move.target][quartets]
        rows = np.flatnonzero((moving.sum(axis=1) == 1) & (beyond.sum(axis=1) <= 1))
        four = quartets[rows]
        # The mover's taxon takes its place at the start of the target's edge.
        nodes = np.where(moving[rows], self._tail[move.target], self._tip_nodes(four))
        is_new = moving[rows][:, :, None]
        steps, lengths = (
            table[nodes[:, :, None], four[:, None]] for table in (self._steps, self._distances)
        )
        steps = steps - 0.5 * (is_new & beyond[rows][:, None])
        new, _ = _shortest_pairing(np.where(is_new.swapaxes(1, 2), steps.swapaxes(1, 2), steps))
        state[rows] = new * (new != self.states(four))
        path[rows] = _shortest_pairing(
            np.where(is_new.swapaxes(1, 2), lengths.swapaxes(1, 2), lengths)
        )[1]
        return Change(state, path, beyond.any(axis=1))

    def after(self, *moves: Regraft) -> TreeSet:
        """The topology that these moves make, if they are far enough apart to be made in turn."""
        near = [
            [self._tail[side ^ 1] for side in self._leaving(node)]
            for node in range(len(self.tree.parent))
        ]

        def rejoin(node: int, old: int, new: int) -> None:
            near[node][near[node].index(old)] = new

        for move in moves:
            joint, mover = self._tail[move.mover], self._tail[move.mover ^ 1]
            one, other = (node for node in near[joint] if node != mover)
            rejoin(one, joint, other)
            rejoin(other, joint, one)
            one, other = self._tail[move.target], self._tail[move.target ^ 1]
            rejoin(one, other, joint)
            rejoin(other, one, joint)
            near[joint] = [mover, one, other]

        order, above = [len(near) - 1], {len(near) - 1: -1}
        for node in order:
            below = [each for each in near[node] if each != above[node]]
            above |= dict.fromkeys(below, node)
            order += below
        order.reverse()
        place = {node: i for i, node in enumerate(order)} | {-1: -1}
        parent = np.array([place[above[node]] for node in order], np.int32)
        return replace(
            self.tree,
            parent=parent,
            taxon=self.tree.taxon[order],
            length=np.full(len(order), np.nan),
        )

    def _leaving(self, node: int) -> list[int]:
        towards = (
            2 * node if 2 * node in self.sides else 2 * int(np.argmax(self.tree.parent == node)) + 1
        )
        return [towards ^ 1, *self.onward[towards]]

    def _sides_near(self, side: int) -> list[int]:
        beside = self.onward[side ^ 1]
        return [side, *self.onward[side], *beside, *(each ^ 1 for each in beside)]

    def _tip_nodes(self, quartets: Quartets) -> NDArray[np.intp]:
        nodes = np.zeros(len(self.tree.taxa) + 1, np.intp)
        nodes[self.tree.taxon] = np.arange(len(self.tree.taxon))
        return nodes[quartets]

    # On demand: these are large, and most of the trees that a search passes through need neither.
    @cached_property
    def _steps(self) -> NDArray[np.float32]:
        return self._to_tips(np.ones(len(self.lengths)))

    @cached_property
    def _distances(self) -> NDArray[np.float32]:
        return self._to_tips(self.lengths)

    def _to_tips(self, lengths: Values) -> NDArray[np.float32]:
        """Nodes by taxa: the path between them."""
        below = self.members[: len(self.sides) : 2]
        paths = np.empty((len(lengths) + 1, below.shape[1]), np.float32)
        paths[-1] = lengths.astype(np.float32) @ below
        for node in reversed(range(len(lengths))):
            paths[node] = (
                paths[self.tree.parent[node]] + np.where(below[node], -1.0, 1.0) * lengths[node]
            )
        return paths


def _shortest_pairing(distances: NDArray) -> tuple[States, Values]:
    """From each quartet's 4 by 4 distances: its resolution and middle path."""
    a, b, c, d = _PAIRINGS.T
    sums = distances[:, a, b] + distances[:, c, d]
    return (sums.argmin(axis=1) + 1).astype(np.int8), np.ptp(sums, axis=1) / 2

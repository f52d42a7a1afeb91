"""Tips as individuals or genes of species: the map, and trees of one tip a species."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from splitweight.errors import InputError
from splitweight.io.names import taxon_name
from splitweight.io.sheets import readings, without_comments
from splitweight.io.text import PathLike
from splitweight.io.words import counted, listed
from splitweight.trees.edit import drop_tips, keep_taxa
from splitweight.trees.overlap import QUARTET
from splitweight.trees.treeset import TreeSet, concatenate

SpeciesMap = PathLike | Mapping[str, str]

MIN_DRAWS, MAX_DRAWS = 16, 64
_MAX_DRAWN_NODES = 10**9
_TITLES = ("species", "population", "pop", "group")


@dataclass(frozen=True, eq=False)
class Species:
    """The species of some trees' tips.

    Attributes
    ----------
    names : sorted
    of_taxon : each taxon's index into them
    """

    names: tuple[str, ...]
    of_taxon: NDArray[np.int32]

    def of_nodes(self, trees: TreeSet) -> NDArray[np.int32]:
        return np.append(self.of_taxon, np.int32(-1))[trees.taxon]

    def counts(self, trees: TreeSet) -> NDArray[np.intp]:
        """Trees by species: how many tips."""
        is_tip, n = trees.taxon >= 0, len(self.names)
        cells = trees.tree_of_node()[is_tip].astype(np.intp) * n + self.of_nodes(trees)[is_tip]
        return np.bincount(cells, minlength=len(trees) * n).reshape(-1, n)


def with_species(trees: TreeSet, given: SpeciesMap) -> tuple[TreeSet, Species, list[str]]:
    """The trees without the tips that the map leaves out, their species, and notes."""
    source = str(given) if isinstance(given, str | os.PathLike) else "the map of species"
    if isinstance(given, str | os.PathLike):
        species_of = _read(given, set(trees.taxa))
    else:
        species_of = {taxon_name(str(tip)): taxon_name(str(name)) for tip, name in given.items()}
    names = sorted({species_of[tip] for tip in trees.taxa if tip in species_of})
    if len(names) < QUARTET:
        raise InputError(
            f"{source} gives the trees' tips (such as {trees.taxa[0]}) {len(names)} species, and "
            f"at least {QUARTET} are needed"
        )
    notes = []
    if left_out := [tip for tip in trees.taxa if tip not in species_of]:
        notes.append(
            f"Dropped {counted(len(left_out), 'tip')} without a species: {listed(left_out)}."
        )
        trees = keep_taxa(trees, set(trees.taxa) - set(left_out))
    index = {name: i for i, name in enumerate(names)}
    species = Species(tuple(names), np.array([index[species_of[t]] for t in trees.taxa], np.int32))
    if several := int((species.counts(trees) > 1).any(axis=1).sum()):
        notes.append(
            f"In {counted(several)} a species has several tips. All count alike, as its "
            "individuals. Paralogues are not told from these, and can make a cluster or a move."
        )
    return trees, species, notes


def draw_individuals(
    trees: TreeSet, species: Species, rng: np.random.Generator
) -> tuple[TreeSet, int]:
    """For each tree in turn, so many trees of one tip a species. Its tips take turns."""
    most = int(species.counts(trees).max())
    named = replace(trees, taxa=species.names, taxon=species.of_nodes(trees), given_names=None)
    if most == 1:
        return named, 1
    n_draws = max(min(most, MAX_DRAWS, _MAX_DRAWN_NODES // len(trees.taxon)), MIN_DRAWS)
    # The same individuals are preferred in every tree, so that equal trees give equal draws.
    priority = np.empty((n_draws, len(trees.taxa)), np.int32)
    for each in range(len(species.names)):
        own = np.flatnonzero(species.of_taxon == each)
        for draw in range(n_draws):
            if draw % len(own) == 0:
                turns = rng.permutation(len(own))
            priority[draw, own] = (turns + draw) % len(own)
    tips = np.flatnonzero(trees.taxon >= 0)
    taxon = trees.taxon[tips]
    cell = trees.tree_of_node()[tips].astype(np.intp) * len(species.names) + named.taxon[tips]
    draws = []
    for ranks in priority:
        best, rank = np.zeros(len(trees) * len(species.names), np.int32), ranks[taxon]
        np.maximum.at(best, cell, rank)
        dropped = np.zeros(len(trees.taxon), bool)
        dropped[tips] = rank < best[cell]
        draws.append(drop_tips(named, dropped))
    by_tree = np.arange(n_draws * len(trees)).reshape(n_draws, -1).T.ravel()
    return replace(concatenate(draws)[by_tree], given_names=None), n_draws


def _read(path: PathLike, taxa: set[str]) -> dict[str, str]:
    """The right delimiter and column are those that name the most tips."""
    tables = [without_comments(rows) for rows in readings(path)]
    found = [
        (len({taxon_name(row[i]) for row in rows.values() if len(row) > max(i, 1)} & taxa), rows, i)
        for rows in tables
        for i in range(min(max(map(len, rows.values()), default=0), 20))
    ]
    n_found, rows, column = max(found, key=lambda option: option[0], default=(0, {}, 0))
    if not n_found:
        raise InputError(
            f"{path}: no row has a species and a tip of the trees, such as {min(taxa)}"
        )
    body = {
        n: row for n, row in rows.items() if len(row) > column and taxon_name(row[column]) in taxa
    }
    heading = [cell.lower() for cell in ([[], *(r for n, r in rows.items() if n < min(body))][-1])]
    filled = {i for row in body.values() for i, cell in enumerate(row) if cell} - {column}
    named = [heading.index(title) for title in _TITLES if title in heading]
    if len(filled) > 1 and not filled.intersection(named):
        raise InputError(f"{path}: expected two columns, tip and species, or a column 'species'")
    other = next((i for i in named if i in filled), min(filled, default=column + 1))

    species_of: dict[str, str] = {}
    spelling: dict[str, str] = {}
    for line, row in body.items():
        tip, name = taxon_name(row[column]), taxon_name("".join(row[other : other + 1]))
        if name in ("", "NA"):
            continue
        if (
            first := spelling.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)
        ) != name:
            raise InputError(f"{path}, line {line}: species {name!r} was spelled {first!r} before")
        if species_of.setdefault(tip, name) != name:
            raise InputError(f"{path}, line {line}: {tip} is in both {species_of[tip]} and {name}")
    return species_of

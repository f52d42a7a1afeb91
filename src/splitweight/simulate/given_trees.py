"""A user's species tree, made ready for the coalescent."""

from dataclasses import replace

import numpy as np

from splitweight.errors import InputError, note
from splitweight.trees.rooting import totals_above
from splitweight.trees.treeset import TreeSet

SHORTEST_TIP = 1.0


def note_if_unrooted(species: TreeSet) -> None:
    """Tell the user what becomes of trees that look unrooted."""
    is_root = species.parent < 0
    above = species.parent + species.offsets[species.tree_of_node()]
    n_branches = np.bincount(above[~is_root], minlength=len(above))[is_root]
    if len(unrooted := np.flatnonzero(n_branches > 2)):
        which = f"species tree {unrooted[0] + 1}" if len(species) > 1 else "the species tree"
        note(
            f"{which} looks unrooted, with {n_branches[unrooted[0]]} branches at its root. They "
            "were taken to part at one moment there; if that is not meant, root the tree first"
        )


def with_tip_lengths(species: TreeSet) -> TreeSet:
    """One tree with a length on every edge, also where ASTRAL gives none.

    With one individual a species, the edges to tips change no gene tree's topology. ASTRAL also
    leaves out the edge between its arbitrary root and all taxa but one, which becomes 0.
    """
    length, is_tip, root = species.length.copy(), species.taxon >= 0, len(species.parent) - 1
    if not np.isnan(length[:root]).any():
        return species
    at_root = species.parent == root
    if at_root.sum() == 2 and (at_root & is_tip).any():
        length[at_root & ~is_tip & np.isnan(length)] = 0
    inner = length[:root][~is_tip[:root]]
    if np.isnan(inner).any() or np.isnan(species.length[:root]).all():
        raise InputError("every inner edge of the species tree needs a length, in coalescent units")

    unknown = is_tip & np.isnan(length)
    depth = totals_above(species, np.where(unknown, SHORTEST_TIP, length))
    length[unknown] = SHORTEST_TIP + depth[is_tip].max() - depth[unknown]
    note(
        "the species tree lacks lengths, as ASTRAL's do: its tips were made to end together, at "
        f"least {SHORTEST_TIP:g} coalescent unit long. It is rooted as written, and ASTRAL's root "
        "is arbitrary unless you gave it an outgroup"
    )
    return replace(species, length=length)

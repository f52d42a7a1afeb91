"""Species networks, from extended Newick."""

import re
from collections import Counter
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from splitweight.errors import InputError
from splitweight.io.tokens import COMMENT, QUOTED
from splitweight.trees.edit import without_lone_children
from splitweight.trees.read import parse_trees
from splitweight.trees.treeset import TreeSet, concatenate, offsets_of
from splitweight.trees.write import newick

MAX_DISPLAYED_RETICULATIONS = 6

_MARK = "\N{SECTION SIGN}"
_HYBRID = re.compile(
    rf"(?P<after>[(),]\s*)(?P<name>{QUOTED}|[^\s(),:;#']*)#(?P<tag>(?:H|LGT|R)?\d+)\s*(?P<fields>(?::[^(),:;]*)*)"
)


class Reticulation(NamedTuple):
    """A lineage at `node` leaves by the edge above `stub`, with this probability."""

    node: int
    stub: int
    share: float


class Network(NamedTuple):
    """A tree in which the second edge of each hybrid node ends in a stub, without a taxon."""

    tree: TreeSet
    reticulations: tuple[Reticulation, ...] = ()


def is_network(text: str) -> bool:
    """Whether some hybrid has a clade, a probability or no name. A mere tip may be called x#1."""
    return any(
        found["after"][0] == ")" or found["fields"].count(":") > 1 or not found["name"]
        for found in _HYBRID.finditer(re.sub(COMMENT, "", text))
    )


def parse_network(text: str) -> Network:
    """One rooted tree or network. A hybrid edge is `#H1:length:support:probability`.

    >>> parse_network("((a:2,(b:1)#H1:1::0.88):1,(#H1:0.5::0.12,c:1.5):1.5);").reticulations
    (Reticulation(node=2, stub=4, share=0.12),)
    """
    shares: dict[str, list[float]] = {}

    def marked(found: re.Match[str]) -> str:
        """A hybrid node gets a tip that marks it, and its other end becomes one."""
        length, _, share = [*found["fields"].split(":")[1:], "", "", ""][:3]
        is_stub = found["after"][0] != ")" and not found["name"]
        is_stub |= found["after"][0] != ")" and found["tag"] in shares and named[found["tag"]]
        named[found["tag"]] = named.get(found["tag"], False) or not is_stub
        try:
            shares.setdefault(found["tag"], [np.nan, np.nan])[is_stub] = float(
                share.strip() or "nan"
            )
        except ValueError:
            raise InputError(f"#{found['tag']} has the probability {share!r}") from None
        mark = f"{_MARK}{int(is_stub)}{found['tag']}"
        if is_stub:
            return f"{found['after']}{mark}:{length.strip() or 0}"
        opening = "," if found["after"][0] == ")" else f"{found['after']}({found['name']}:0,"
        return f"{opening}{mark}:0):{length.strip() or 0}"

    named: dict[str, bool] = {}
    if not is_network(text):
        return Network(parse_trees(text))
    tree = parse_trees(_HYBRID.sub(marked, re.sub(COMMENT, "", text)))
    if len(tree) != 1:
        raise InputError(f"expected one species network, found {len(tree)}")
    node_of = {tree.taxa[taxon]: node for node, taxon in enumerate(tree.taxon) if taxon >= 0}
    kept = ~np.isin(
        np.arange(len(tree.taxon)), [node_of.get(f"{_MARK}0{tag}", -1) for tag in shares]
    )
    number = np.append(np.cumsum(kept) - 1, -1).astype(np.int32)

    reticulations = []
    for tag, (major, minor) in shares.items():
        if any(f"{_MARK}{end}{tag}" not in node_of for end in "01"):
            raise InputError(f"#{tag} must stand twice: once with its clade, and once alone")
        share = next(each for each in (minor, 1 - major, 0.5) if not np.isnan(each))
        if not 0 <= share <= 1 or abs(major + minor - 1) > 0.01:
            raise InputError(f"the two probabilities of #{tag} must be from 0 to 1, and sum to 1")
        node, stub = number[[tree.parent[node_of[f"{_MARK}0{tag}"]], node_of[f"{_MARK}1{tag}"]]]
        reticulations.append(Reticulation(int(node), int(stub), share))

    taxa = tuple(name for name in tree.taxa if not name.startswith(_MARK))
    taxon = np.array(
        [taxa.index(name) if name in taxa else -1 for name in (*tree.taxa, _MARK)], np.int32
    )
    arrays = number[tree.parent[kept]], taxon[tree.taxon[kept]], tree.length[kept]
    return Network(TreeSet(taxa, offsets_of([kept.sum()]), *arrays), tuple(reticulations))


def displayed_trees(network: Network) -> tuple[TreeSet, list[float]]:
    """The trees left when each hybrid keeps one parent, and their shares, the largest first.

    >>> trees, shares = displayed_trees(parse_network("((a:2,(b:1)#H1:1):1,(#H1:1::0.2,c:2):1);"))
    >>> list(newick(trees)), shares
    (['(c:3,(b:2,a:2):1);', '(a:3,(b:2,c:2):1);'], [0.8, 0.2])
    """
    tree, hybrids = network
    if len(hybrids) > MAX_DISPLAYED_RETICULATIONS:
        raise InputError(
            f"a network may have {MAX_DISPLAYED_RETICULATIONS} hybrids, not {len(hybrids)}"
        )
    trees, shares = {}, Counter[str]()
    for choice in product([False, True], repeat=len(hybrids)):
        parent, length, share = tree.parent.copy(), tree.length.copy(), 1.0
        for (node, stub, minor), is_minor in zip(hybrids, choice, strict=True):
            share *= minor if is_minor else 1 - minor
            if is_minor:
                parent[node], length[node] = parent[stub], length[stub]
        order = [len(parent) - 1]
        for node in order:
            order += np.flatnonzero(parent == node)[::-1].tolist()
        if len(order) < len(parent):
            raise InputError("the network has a cycle: a hybrid node descends from itself")
        order.reverse()
        place = np.append(np.argsort(order), -1).astype(np.int32)
        shown = without_lone_children(
            replace(
                tree, parent=place[parent[order]], taxon=tree.taxon[order], length=length[order]
            )
        )
        if share > 0:
            trees[text := next(newick(shown))] = shown
            shares[text] += share  # type: ignore[assignment]
    ranked = shares.most_common()
    return concatenate([trees[text] for text, _ in ranked]), [share for _, share in ranked]


def with_individuals(network: Network, n: int) -> Network:
    """Each species a becomes the population of the tips a_1, a_2, ..."""
    tree = network.tree
    tips = np.repeat(np.flatnonzero(tree.taxon >= 0), n)
    names = [f"{tree.taxa[tree.taxon[tip]]}_{i % n + 1}" for i, tip in enumerate(tips)]
    taxa, taxon = np.unique(names, return_inverse=True)
    sampled = replace(
        tree,
        taxa=tuple(taxa.tolist()),
        offsets=tree.offsets + np.array([0, len(tips)]),
        parent=np.append(np.append(tips, tree.parent[:-1]) + len(tips), -1).astype(np.int32),
        taxon=np.append(taxon, np.full(len(tree.taxon), -1)).astype(np.int32),
        length=np.append(np.zeros(len(tips)), tree.length),
    )
    moved = (
        Reticulation(r.node + len(tips), r.stub + len(tips), r.share) for r in network.reticulations
    )
    return Network(sampled, tuple(moved))

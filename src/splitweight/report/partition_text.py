"""One partition test, as the command prints it."""

from splitweight.partition.outcome import LEVEL
from splitweight.partition.result import Comparison, PartitionTest
from splitweight.partition.topology.compare import Move


def describe(result: PartitionTest, top: int) -> str:
    """Tables of the numbers, with the `top` taxa and pairs, and then the verdict."""
    tables = [_aligned(rows) for rows in _tables(result, top) if len(rows) > 1]
    return "\n\n".join([*tables, verdict(result)])


def verdict(result: PartitionTest) -> str:
    """What differs: the tree, only its lengths, or nothing that could be shown."""
    if result.lengths_differ and len(result.clearest.taxa) < 4:
        return "The edge lengths differ. Fewer than four taxa have only one topology."
    if result.lengths_differ:
        return "The edge lengths differ. There is no sign that the topology does."
    if not (move := result.topology.moved):
        return "No breakpoint was found." if result.scan else "No difference was found."
    one, other = (f"in {name}" for name in result.clearest.subsets)
    if result.scan:
        site = next(each.site for each in result.breakpoints if each.topology.moved is move)
        one, other = f"up to site {site:,}", "after it"
    (for_first, against_first), (against_second, for_second) = move.sites
    return (
        f"The tree differs: {move.taxon} is nearer to {move.partners[0]} {one} "
        f"({for_first:,} sites to {against_first:,}), and to {move.partners[1]} {other} "
        f"({for_second:,} to {against_second:,}), as seen from {move.fourth}."
    )


def _tables(result: PartitionTest, top: int) -> list[list[list[str]]]:
    strongest = result.strongest
    if result.scan and (not result.breakpoints or result.p_value > LEVEL):
        # All else would describe a cut made by chance.
        return [_summary(result, strongest)[:5], _breakpoints(result)]
    taxa = [[taxon, f"{share:.1%}"] for taxon, share in strongest.top_taxa(top)]
    pairs = [
        [", ".join(pair), *(f"{distance:.4f}" for distance in distances), f"{share:.1%}"]
        for pair, distances, share in strongest.top_pairs(top)
    ]
    return [
        _summary(result, strongest),
        _breakpoints(result),
        _all_pairs(result) if len(result.comparisons) > 1 else [],
        [["taxon", "share"], *taxa],
        [["pair", *(f"logDet in {name}" for name in strongest.subsets), "share"], *pairs],
    ]


def _summary(result: PartitionTest, strongest: Comparison) -> list[list[str]]:
    several = len(result.comparisons) > 1
    undefined = (
        f"{strongest.n_undefined:,} of {strongest.n_pairs:,} pairs "
        f"({strongest.outcome.undefined_in_null:.1%} in permutations)"
    )
    rows = {
        "statistic": f"{result.statistic:.6g}",
        "p_value": f"{result.p_value:.4g}" + (" (Holm-adjusted)" if several else ""),
        "topology_p_value": f"{result.topology_p_value:.4g}" + " (adjusted)" * several,
        "permutations": f"{result.permutations} of {result.unit}",
        "seed": str(result.seed),
        "strongest pair" if several else "subsets": " against ".join(strongest.subsets),
        "loci": result.unit == "loci" and "{:,} and {:,}".format(*strongest.n_loci),
        "sites": "{:,} and {:,}".format(*strongest.n_sites),
        "taxa": f"{len(strongest.taxa):,}",
        "without logDet": undefined,
    }
    return [[name, value] for name, value in rows.items() if value]


def _all_pairs(result: PartitionTest) -> list[list[str]]:
    rows = [
        [
            "subset",
            "against",
            "statistic",
            "p_value",
            "p_holm",
            "topology_p_value",
            "without logDet",
        ]
    ]
    for each, adjusted in zip(result.comparisons, result.holm, strict=True):
        numbers = each.outcome.statistic, each.outcome.p_value, adjusted, each.topology.p_value
        undefined = f"{each.n_undefined} of {each.n_pairs}"
        rows.append([*each.subsets, *(f"{number:.4g}" for number in numbers), undefined])
    return rows


def _aligned(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _breakpoints(result: PartitionTest) -> list[list[str]]:
    rows = [["breakpoint after site", "95% interval", "p_value", "topology_p_value", "change"]]
    for each in result.breakpoints:
        numbers = (f"{p_value:.4g}" for p_value in (each.p_value, each.topology.p_value))
        rows.append(
            [str(each.site), f"{each.low}-{each.high}", *numbers, _change(each.topology.moved)]
        )
    return rows


def _change(move: Move | None) -> str:
    return "{}: from {} to {}".format(move.taxon, *move.partners) if move else "lengths"

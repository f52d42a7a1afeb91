"""A job's share of the replicates."""


def blocks(replicates: int, block_size: int) -> list[str]:
    """Blocks are named by their range, so more replicates reuse the whole ones.

    >>> blocks(45, 20)
    ['1-20', '21-40', '41-45']
    """
    firsts = range(1, replicates + 1, block_size)
    return [f"{first}-{min(first + block_size - 1, replicates)}" for first in firsts]


def replicates_of(block: str) -> range:
    """The replicates in a block."""
    first, last = map(int, block.split("-"))
    return range(first, last + 1)

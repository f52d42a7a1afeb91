"""What the two scanners give to the parser."""

from dataclasses import dataclass, field

from splitweight.io.chunks import Chunk


@dataclass
class Block:
    """Where the trees of a chunk are, and their names. A failed row stops where it starts."""

    chunk: Chunk
    translation: dict[str, str] = field(default_factory=dict)
    is_chain: bool = False  # whether these are MCMC samples, by their names or their heading
    starts: list[int] = field(default_factory=list)
    stops: list[int] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    rows: list[str] = field(default_factory=list)  # in a table: each line, without its tree

    def add(self, start: int, stop: int, name: str, row: str = "") -> None:
        self.starts.append(start)
        self.stops.append(stop)
        self.names.append(name)
        self.rows.append(row)

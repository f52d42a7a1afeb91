"""Every comparison in docs/tables/speed.md, or those named, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

BENCHMARKS = [
    *("clusterers", "simulation", "reading", "distances"),
    *("cluster_command", "moves_cost", "own_code", "partition_speed"),
]

if __name__ == "__main__":
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n## {name}\n", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)

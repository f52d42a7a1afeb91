"""Run `make paper`, measure it, and copy its results and provenance to results/reference/."""

import json
import os
import platform
import re
import resource
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from splitweight.study.config import load_config

RESULTS = Path("results")
REFERENCE = RESULTS / "reference"
KEPT = ("tables", "figures", "datasets", "species_trees", "nni")
PACKAGES = "splitweight snakemake msprime tskit dendropy numpy scipy numba scikit-learn pandas"


def git(*arguments):
    return subprocess.check_output(["git", *arguments], text=True).strip()


def temporary_bytes():
    total = 0
    for path in RESULTS.glob("*/*/*.pickle"):
        with suppress(FileNotFoundError):  # a job may finish meanwhile
            total += path.stat().st_size
    return total


def run_paper():
    start, most_temporary = time.monotonic(), 0
    with subprocess.Popen(["make", "paper"]) as run:
        while run.poll() is None:
            most_temporary = max(most_temporary, temporary_bytes())
            time.sleep(0.5)
    if run.returncode:
        sys.exit(run.returncode)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return {
        "wall_seconds": round(time.monotonic() - start),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime),
        "most_temporary_mb": round(most_temporary / 1e6),
    }


def job_costs():
    """From the jobs' logs. What `cpu_seconds` has beyond these is Snakemake's."""
    work, imports, compiling, peaks = Counter(), 0, 0, Counter()
    for log in sorted((RESULTS / "logs").rglob("*.log")):
        stage = log.relative_to(RESULTS / "logs").parts[0].removesuffix(".log")
        for cost in map(json.loads, re.findall(r"^cost: (.*)", log.read_text(), re.MULTILINE)):
            work[stage] += max(
                cost["cpu_seconds"] - cost["import_seconds"] - cost["compile_seconds"], 0
            )
            imports += cost["import_seconds"]
            compiling += cost["compile_seconds"]
            peaks[stage] = max(peaks[stage], round(cost["peak_mb"]))
    return {
        "import_seconds": round(imports),
        "compile_seconds": round(compiling),
        "work_seconds": {stage: round(seconds) for stage, seconds in work.most_common()},
        "peak_mb": dict(peaks.most_common()),
    }


def main():
    if git("status", "--porcelain", "--", "src", "scripts", "workflow", "config", "Snakefile"):
        sys.exit("Commit the code first: the reference names the commit that made it.")
    provenance = {
        "commit": git("rev-parse", "HEAD"),
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        "resumed": (RESULTS / "scores").exists(),  # if so, the times cover only the last part
        "hardware": {
            "processor": re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[1],
            "cores": os.cpu_count(),
            "memory_gib": round(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30),
        },
        "versions": {"python": platform.python_version()}
        | {p: version(p) for p in PACKAGES.split()},
        "config": load_config(Path(), {"replicates": 100}),
    }
    provenance["cost"] = run_paper() | job_costs()

    shutil.rmtree(REFERENCE, ignore_errors=True)
    made = json.loads((RESULTS / "study.json").read_text())["files"]
    for name in (name for name in made if name.partition("/")[0] in KEPT):
        (REFERENCE / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(RESULTS / name, REFERENCE / name)
    (REFERENCE / "provenance.json").write_text(json.dumps(provenance, indent=2) + "\n")


if __name__ == "__main__":
    main()

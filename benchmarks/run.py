"""Time every feature against its baseline, and print a Markdown table."""

import argparse
import contextlib
import importlib
import re
import sys
from pathlib import Path

import torch
from harness import Case, measure

from cadvision.cli.heap import keep_freed_memory

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # the ops' direct forms

TOPICS = ("files", "readers", "pdf", "scans", "stages", "takeoff", "spotting", "research", "boundaries")
HEADER = "| Case | Seconds | Range | Added MB | Speed |\n|---|---|---|---|---|"


def arithmetic_peak() -> float:
    """fp32 operations a second, in the kernel that this CPU runs best: a 3×3 convolution."""
    image = torch.randn(1, 256, 96, 96).contiguous(memory_format=torch.channels_last)
    kernel = torch.randn(256, 256, 3, 3).contiguous(memory_format=torch.channels_last)
    return 2 * 94 * 94 * kernel.numel() / measure(lambda: torch.conv2d(image, kernel)).median


def row(case: Case, peak: float, budget: float) -> str:
    own, notes = measure(case.run, budget), []
    if case.baseline:
        notes.append(f"{measure(case.baseline, budget).median / own.median:.1f}× {case.baseline_name}")
    if case.flops:
        notes.append(f"{case.flops / own.median / peak:.0%} of peak")
    spread = f"{own.spread / own.median:.0%}" if own.spread else "one run"
    return f"| {case.name} | {own.median:.3g} | {spread} | {own.megabytes:.0f} | {'; '.join(notes)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--topics", nargs="+", choices=TOPICS, default=TOPICS)
    parser.add_argument("--match", default="", help="only cases whose name has this regular expression")
    parser.add_argument("--quick", action="store_true", help="leave out the large inputs")
    parser.add_argument("--budget", type=float, default=0.5, help="seconds of repeats for each case")
    args, table = parser.parse_args(), sys.stdout
    keep_freed_memory()  # as the commands do
    peak = arithmetic_peak()
    print(f"torch {torch.__version__}, {torch.get_num_threads()} threads, fp32 peak {peak / 1e9:.0f} GFLOP/s")
    for topic in args.topics:
        print(f"\n## {topic.capitalize()}\n\n{HEADER}")
        with contextlib.redirect_stdout(sys.stderr):
            for case in importlib.import_module(topic).cases():
                if re.search(args.match, case.name) and not (args.quick and case.large):
                    print(row(case, peak, args.budget), file=table, flush=True)


if __name__ == "__main__":
    main()

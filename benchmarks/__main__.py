import argparse
import importlib
import platform

from benchmarks import harness
from verify.runtime.workers import core_count

SUITES = (
    "polys",
    "second_moment",
    "every_dimension",
    "kernel",
    "packing",
    "identify",
    "recover",
    "recover_floats",
    "checking",
    "rounding",
    "tables",
    "costs",
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Time verify beside its peers.")
parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)} (default: all)")
parser.add_argument("--patience", type=float, default=30, help="seconds after which a peer is stopped")
arguments = parser.parse_args()
harness.patience = arguments.patience
print(f"{platform.machine()}, {core_count()} cores, Python {platform.python_version()}")
for suite in arguments.suites or SUITES:
    if suite not in SUITES:
        parser.error(f"unknown suite {suite}")
    print(f"\n## {suite}\n", flush=True)
    importlib.import_module(f"benchmarks.{suite}").main()

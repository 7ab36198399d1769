"""Print the benchmarks that are named on the command line, or all of them."""

import importlib
import os
import sys

# One thread for everyone, set before NumPy or any peer loads.
for library in ["OMP", "OPENBLAS", "MKL", "RAYON", "NUMBA"]:
    os.environ[f"{library}_NUM_THREADS"] = "1"

BENCHMARKS = [
    "evidence",
    "two_rates",
    "bandits",
    "adaptive",
    "calibration",
    "fairness",
    "reading",
    "others",
    "explorers",
    "chapters",
    "site",
    "grading",
    "exams",
]

for name in sys.argv[1:] or BENCHMARKS:
    if name not in BENCHMARKS:
        sys.exit(f"No benchmark is called {name!r}. Choose from: {', '.join(BENCHMARKS)}")
    print(f"\n== {name} ==", flush=True)
    importlib.import_module(f"benchmarks.{name}").main()

"""Settings for the tests of both distributions."""

import gc
import os
from pathlib import Path

# Each core has a test process of its own. More threads would only wait for one another.
os.environ["OMP_NUM_THREADS"] = "1"

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from hypothesis import settings

# Importing pyplot has also built its font cache, so no chapter prints a notice about that.
plt.switch_backend("agg")

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    # Otherwise each full collection of garbage would walk every module and test again.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture
def outside():
    """The folder of third-party reference files, which the project may not redistribute."""
    if "BAYESLAB_REFERENCE_DATA" not in os.environ:
        pytest.skip("BAYESLAB_REFERENCE_DATA does not name a folder of third-party reference files")
    return Path(os.environ["BAYESLAB_REFERENCE_DATA"])


@pytest.fixture
def upworthy(outside):
    """The arms of Upworthy's headline tests, without those whose randomisation is in doubt."""
    return pd.read_csv(outside / "upworthy_exploratory.csv").query("randomization_risk == 0")

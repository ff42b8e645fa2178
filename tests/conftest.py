import json
import os
from pathlib import Path

import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

REFERENCE = Path(__file__).parent / "reference"


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """Test files run side by side, one on each core."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def reference_folder():
    return REFERENCE


@pytest.fixture(scope="session")
def expected():
    """What the paper's R packages compute from the reference diary."""
    return json.loads((REFERENCE / "expected.json").read_text())


@pytest.fixture(scope="session")
def reference_table():
    """R's acc-v2 table of the reference diary, indexed by person, and who is a case."""
    features = pd.read_csv(REFERENCE / "features.csv", index_col="person")
    status = pd.read_csv(REFERENCE / "diary.csv").groupby("person")["status"].first()
    return features.filter(regex=r"^(?!accabs).*(q0\.1|med|q0\.9|interq)$"), (status == "patient").to_numpy()


@pytest.fixture(scope="session")
def real_data():
    if "BEEPWISE_REAL_DATA" not in os.environ:
        pytest.skip("BEEPWISE_REAL_DATA is not set")
    return Path(os.environ["BEEPWISE_REAL_DATA"])

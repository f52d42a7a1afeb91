import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

NEEDS_SHARED = "needs third-party data"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI a test may skip only for want of data that cannot be committed."""
    report = yield
    if report.skipped and os.environ.get("CI") and NEEDS_SHARED not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"a skip fails in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def iqtree():
    if not shutil.which("iqtree2"):
        pytest.skip("needs iqtree2 on PATH")


@pytest.fixture(scope="session")
def shared_data():
    """Other people's data, which may not be committed: a `shared/data` beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"{NEEDS_SHARED} in {folder}")
    return folder

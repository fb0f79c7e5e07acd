import os
from pathlib import Path

import pytest
from hypothesis import settings

# Scores and bit-for-bit resumption are those of the CPU. "-1" hides CUDA on Windows too, unlike "".
os.environ["CUDA_VISIBLE_DEVICES"] = "-1"

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # for the tests that import onnxruntime themselves
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")

# Configs import it by name. Collected for doctests too, it would register its parts twice.
collect_ignore = ["toy_task.py"]


@pytest.fixture(scope="session")
def external_data():
    """Other people's files, which cannot ship with the project."""
    folder = os.environ.get("CADVISION_EXTERNAL_DATA")
    if not folder:
        pytest.skip("CADVISION_EXTERNAL_DATA is not set")
    return Path(folder)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    """ezdxf logs a damaged file's bytes as lone surrogates, which xdist cannot send between processes."""
    report = yield
    report.sections = [(title, text.encode(errors="replace").decode()) for title, text in report.sections]
    return report

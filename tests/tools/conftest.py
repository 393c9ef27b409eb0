import pytest

from tests.support.forms import Form


@pytest.fixture
def workshop(bench, tmp_path):
    return Form(bench, tmp_path, "workshop", title="Workshop")

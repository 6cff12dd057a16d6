import pytest

from tests.helpers import EXAMPLE, rows_of


@pytest.fixture
def plain(save):
    """The example without its sets."""
    return save([{x: row[x] for x in ("DOCULECT", "CONCEPT", "IPA")} for row in rows_of(EXAMPLE)])

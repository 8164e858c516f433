import json
from pathlib import Path

import pytest


@pytest.fixture
def alerts(sql):
    """Gives those about files, oldest first."""

    def alerts():
        found = [json.loads(text) for (text,) in sql("SELECT message FROM _alerts ORDER BY number")]
        return [alert for alert in found if alert["event"] != "summary"]

    return alerts


@pytest.fixture
def alerted(alerts):
    return lambda: [(alert["event"], Path(alert["path"]).name) for alert in alerts()]

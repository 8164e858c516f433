import sys

import pytest

from tests.scanner.cluster.clusters import Cluster


@pytest.fixture(scope="module")
def new_cluster(tmp_path_factory):
    pytest.importorskip("distributed")
    if sys.platform == "win32":
        pytest.skip("needs signals")
    started = []

    def start(*options, **environment):
        started.append(Cluster(tmp_path_factory.mktemp("cluster"), *options, **environment))
        return started[-1]

    yield start
    for cluster in started:
        cluster.stop()

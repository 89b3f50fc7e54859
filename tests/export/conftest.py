from contextlib import closing

import pytest
from sql_engines import Server


@pytest.fixture(params=["duckdb", "postgres", "mariadb"])
def server(request):
    server = Server(request.param)
    with closing(server.connection):
        yield server

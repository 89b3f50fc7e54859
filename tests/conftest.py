import pytest

from id3tree.engine import compiler, runner


def pytest_configure(config):
    # The workers would each compile for themselves, so the cache is filled before they start.
    if not hasattr(config, "workerinput") and not compiler.is_cached():
        compiler.compile_kernels()


@pytest.fixture(scope="session", autouse=True)
def _compiled_kernels():
    """Tests run on the compiled kernels unless they ask for `uncompiled`."""
    compiler.compile_kernels()
    # Users' runs check only a kernel's first call. Here every call is checked, as a safeguard.
    compiler.unchecked.update(compiler.compiled)


@pytest.fixture
def uncompiled(monkeypatch):
    """Run the kernels as plain Python, as small tables do in a new process."""
    monkeypatch.setattr(compiler, "compiled", {})
    monkeypatch.setattr(runner.Engine, "_worth_compiling", lambda self, work: False)


@pytest.fixture(params=["compiled", "uncompiled"])
def either_way(request):
    if request.param == "uncompiled":
        request.getfixturevalue("uncompiled")

import pytest

from id3tree.engine import compiler, runner


@pytest.fixture(scope="session", autouse=True)
def _compiled_kernels():
    """Tests run on the compiled kernels unless they ask for `uncompiled`."""
    compiler.compile_kernels()


@pytest.fixture
def uncompiled(monkeypatch):
    """Run the kernels as plain Python, as small tables do in a new process."""
    monkeypatch.setattr(compiler, "compiled", {})
    monkeypatch.setattr(runner.Engine, "_worth_compiling", lambda self, work: False)


@pytest.fixture(params=["compiled", "uncompiled"])
def either_way(request):
    if request.param == "uncompiled":
        request.getfixturevalue("uncompiled")

"""The wheel as it is installed, an install from git, and the examples of the package's page."""

import os
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
import unknot

ROOT = Path(__file__).parents[2]
PACKAGE = Path(unknot.__file__).parent


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_the_wheel_stands_alone():
    assert ROOT not in PACKAGE.parents
    assert metadata.version("unknot") == unknot.__version__
    assert not metadata.requires("unknot")
    files = {file.name: file for file in metadata.files("unknot")}
    assert "py3-none-" in files["WHEEL"].read_text() and {"py.typed", "LICENSE"} <= set(files)
    assert "Dave Gamble" in files["THIRD-PARTY-NOTICES.txt"].read_text()
    if sys.platform == "linux":
        for binary in ("libunknot.so", "bin/unknot"):
            needed = re.findall(r"Shared library: \[(?:lib)?(\w+)", run("readelf", "-d", PACKAGE / binary).stdout)
            assert "c" in needed and set(needed) <= {"c", "m", "pthread", "ld"}


def test_the_command_is_installed():
    result = run(Path(sys.executable).with_name("unknot"), "check", ROOT / "examples/cycle.onnx")
    assert (result.returncode, result.stdout) == (1, f"{unknot.check(ROOT / 'examples/cycle.onnx')}\n")


def run_examples(page):
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len([line for line in blocks[0].splitlines() if line]) <= 10
    Path("examples.py").write_text("\n".join(blocks))
    result = run(sys.executable, "examples.py")
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("quantized\n") and "\nfloat16 out-of-order\n" in result.stdout
    return result.stdout


def test_the_examples_of_the_docs():
    page = (ROOT / "docs/python.md").read_text()
    shown = re.search(r"```text\n(.*?)```", page, re.DOTALL)[1]
    assert re.match(".*".join(re.escape(part.strip()) for part in shown.split("…")), run_examples(page), re.DOTALL)


def test_the_examples_that_the_last_release_had():
    run_examples((ROOT / "tests/compat/release/programs.md").read_text())


def test_an_install_from_a_git_url_checks_and_fixes():
    # A snapshot, so that uncommitted work is what is tested.
    git = (
        "git",
        "--git-dir=source.git",
        f"--work-tree={ROOT}",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@invalid",
    )
    run("git", "init", "--bare", "source.git", check=True)
    run(*git, "add", "--all", check=True)
    run(*git, "commit", "--message=Snapshot", check=True)
    python = os.environ["UNKNOT_BUILD_PYTHON"]
    install = (
        "-m",
        "pip",
        "install",
        "--no-build-isolation",
        "--no-index",
        "--target=site",
        "-Ccmake.build-type=Debug",
    )
    result = run(python, *install, f"git+{Path('source.git').resolve().as_uri()}")
    assert result.returncode == 0, result.stdout + result.stderr
    script = "import sys, unknot as u; m = sys.argv[1]; print(u.check(m).verdict, u.check(u.fix(m).model).verdict)"
    result = run(python, "-c", script, ROOT / "examples/unsorted.onnx", env={"PYTHONPATH": "site"})
    assert result.stdout == "unsorted ok\n", result.stderr


def test_the_recipe_for_dask(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tests/python")
    from server import serving

    os.makedirs("registry/old")
    for name in ("batch.onnx", "cycle.onnx", "old/unsorted.onnx", "old/new.onnx"):
        shutil.copy(ROOT / "examples" / Path(name).name, Path("registry", name))
    with serving() as server:
        server.fault = lambda request: 500 if "new" in request.path else None
        result = run(sys.executable, ROOT / "examples/audit.py", f"{server.url}/registry/")
    rows = [" ".join(line.split()).removeprefix(f"{server.url}/registry/") for line in result.stdout.splitlines()]
    assert rows[:3] == ["model verdict why", "batch.onnx ok", "cycle.onnx invalid cycle"], result.stderr
    assert rows[3].startswith("old/new.onnx not checked") and rows[4] == "old/unsorted.onnx ok"  # the runtime sorts


def test_a_feed_of_pytorchs_tensors():
    import torch

    ids = torch.zeros(2, 20, dtype=torch.int64)
    torch.onnx.export(torch.nn.Embedding(5, 3), (ids,), "m.onnx", input_names=["ids"], dynamo=False)
    for fed, codes in ((ids, []), (ids + 5, ["input-value"]), (ids.half(), ["input-type"])):
        assert [finding.code for finding in unknot.check("m.onnx", feed={"ids": fed}).findings] == codes

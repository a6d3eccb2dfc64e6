import ast
import shutil
import subprocess
import sys
import zipfile
from importlib.util import resolve_name

import pytest
import yaml
from support import ROOT

LAYERS = [["core"], ["feeds", "speech", "refinement", "graph"], ["evaluation"], ["assets"], ["orchestration"], ["app"]]
SIDEWAYS = {"graph": ("feeds", "speech"), "feeds": ("speech",), "speech": ("feeds",)}
DEPTH = {folder: depth for depth, folders in enumerate(LAYERS) for folder in folders}


def shipped_files():
    found = (path for folder in DEPTH for path in (ROOT / folder).rglob("*") if path.is_file())
    return [path.relative_to(ROOT) for path in found if "__pycache__" not in path.parts and path.name[0] != "."]


def imports(source, package):
    """The full name of everything that a module of `package` imports."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def forbidden_imports(source, package):
    folder = package.split(".")[1]
    allowed = {folder, *(other for other in DEPTH if DEPTH[other] < DEPTH[folder]), *SIDEWAYS.get(folder, ())}
    return [
        name
        for name in imports(source, package)
        if (name.split(".")[0] == "podfacts" and name.removeprefix("podfacts.").split(".")[0] not in allowed)
        or (name.startswith("dagster") and folder not in ("assets", "orchestration"))
    ]


@pytest.mark.parametrize("folder", DEPTH)
def test_imports_run_one_way(folder):
    for path in (ROOT / folder).rglob("*.py"):
        package = ".".join(["podfacts", *path.parent.relative_to(ROOT).parts])
        assert forbidden_imports(path.read_text("utf-8"), package) == [], path


@pytest.mark.parametrize(
    "source",
    [
        "from ..app.cli import main",
        "from .. import app",
        "import podfacts.app",
        "def late():\n    from podfacts.assets import stage",
        "from ..graph import vectors",
        "import dagster_celery",
    ],
)
def test_an_import_the_wrong_way_is_noticed_however_it_is_written(source):
    assert len(forbidden_imports(source, "podfacts.speech")) == 1


def test_the_wheel_holds_every_module_and_data_file_under_one_name(tmp_path):
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    build = f"from setuptools.build_meta import build_wheel; build_wheel({str(tmp_path)!r})"
    subprocess.run([sys.executable, "-P", "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    expected = [*(path.as_posix() for path in shipped_files()), "__init__.py", "dagster.yaml", "py.typed"]
    assert held == {f"podfacts/{path}" for path in expected}


def test_telemetry_is_off():
    code = """
import podfacts, huggingface_hub.constants as hub, os
assert hub.HF_HUB_DISABLE_TELEMETRY and os.environ["PYANNOTE_METRICS_ENABLED"] == "0"
"""
    subprocess.run([sys.executable, "-P", "-c", code], check=True)
    assert yaml.safe_load((ROOT / "dagster.yaml").read_text())["telemetry"] == {"enabled": False}

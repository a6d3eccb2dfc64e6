import ast
import shutil
import subprocess
import sys
import zipfile

import pytest
import yaml
from support import ROOT

LAYERS = [["core"], ["feeds", "speech", "refinement", "graph"], ["evaluation"], ["assets"], ["orchestration"], ["app"]]
DEPTH = {folder: depth for depth, folders in enumerate(LAYERS) for folder in folders}


def shipped_files():
    found = (path for folder in DEPTH for path in (ROOT / folder).rglob("*") if path.is_file())
    return [path.relative_to(ROOT) for path in found if "__pycache__" not in path.parts and path.name[0] != "."]


def imports(path):
    """The top folder of each import within podfacts, and the package of each other import."""
    for node in ast.walk(ast.parse((ROOT / path).read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level in (0, len(path.parts)):
            yield (node.module or "").partition(".")[0]


@pytest.mark.parametrize("folder", DEPTH)
def test_imports_run_one_way(folder):
    used = {
        name for path in shipped_files() if path.parts[0] == folder and path.suffix == ".py" for name in imports(path)
    }
    assert {name for name in used if DEPTH.get(name, 0) > DEPTH[folder]} == set()
    assert "dagster" not in used or folder in ("assets", "orchestration")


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

"""The Python package as pip builds it from a git URL and installs it, away from the checkout."""
import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from harness import ROOT, environment

pytestmark = pytest.mark.plain

PIP = sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check", "--no-cache-dir"
USE = """
import json, sys, tensorvet
result = tensorvet.check({"op": {"type": "NoSuchOp"}})
print(json.dumps([result.verdict, result.cache, tensorvet.__file__, "torch" in sys.modules]))
"""


def run(*command, folder, **variables):
    return subprocess.run(command, cwd=folder, env=environment(folder, **variables), text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


@pytest.fixture
def sources(tmp_path):
    """A copy of what the build reads, so that it does not matter what is committed."""
    copy = tmp_path / "repository"
    for name in "client", "daemon", "deploy", "docs", "examples", "lib", "proto", "tests":
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__", "*.egg-info"))
    shutil.rmtree(copy / "client/python/build", ignore_errors=True)
    for name in "CMakeLists.txt", "README.md":
        shutil.copy(ROOT / name, copy)
    return copy


def test_a_wheel_from_a_git_url_works_with_and_without_a_daemon(sources, tmp_path, daemon):
    for command in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]:
        subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *command],
                       cwd=sources, check=True, capture_output=True)
    # Unoptimised, for a quarter of the compile time.
    built = run(*PIP, "wheel", "--no-build-isolation", "--no-index",
                f"git+file://{sources}#subdirectory=client/python", folder=tmp_path,
                CMAKE_ARGS="-DCMAKE_BUILD_TYPE=None")
    assert built.returncode == 0, built.stdout
    shutil.rmtree(sources)
    [wheel] = tmp_path.glob("tensorvet-*-cp310-abi3-*.whl")
    assert {"tensorvet/py.typed", "tensorvet/_native.pyi"} < set(zipfile.ZipFile(wheel).namelist())

    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    python = tmp_path / "venv/bin/python"
    installed = run(*PIP, "--python", python, "install", "--no-index", wheel, folder=tmp_path)
    assert installed.returncode == 0, installed.stdout
    for folder, expected_cache in (tmp_path, "none"), (daemon.folder, "miss"):
        used = run(python, "-I", "-c", USE, folder=folder)
        assert used.returncode == 0, used.stdout
        verdict, cache, file, has_torch = json.loads(used.stdout)
        assert (verdict, cache, has_torch) == ("unknown", expected_cache, False)
        assert file.startswith(str(tmp_path / "venv"))


def test_a_missing_debian_package_is_named(sources):
    with open(sources / "deploy/packages.txt", "a") as packages:
        packages.write("build libabsent-dev\n")
    (sources / "proto/CMakeLists.txt").write_text("find_package(absent CONFIG REQUIRED)\n")
    built = run(sys.executable, "setup.py", "build_ext", folder=sources / "client/python")
    assert built.returncode != 0 and built.stdout.endswith("apt-get install libabsent-dev\n")

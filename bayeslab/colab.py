"""Copies of notebooks that set themselves up where nothing is installed, as on Colab."""

import json
import re
from importlib.metadata import requires
from pathlib import Path
from urllib.parse import urlsplit

from bayeslab._command.materials import materials

# Only missing libraries are installed, since upgrading one of Colab's would force a restart.
INSTALL = """\
# Run this first. It installs Bayes Lab if it is missing, as it is on Colab.
import importlib.metadata
import importlib.util
import subprocess
import sys

if importlib.util.find_spec("bayeslab") is None:
    pip = [sys.executable, "-m", "pip", "install", "-q"]
    needed = {libraries!r}.split()
    missing = [name for name in needed if not list(importlib.metadata.distributions(name=name))]
    if missing:
        subprocess.run([*pip, *missing], check=True)
    subprocess.run([*pip, "--no-deps", {requirement!r}], check=True)
    importlib.invalidate_caches()"""
BRING = "\n\nfrom bayeslab.colab import bring_files\n\nbring_files()"


def requirement(source: str) -> str:
    """What pip calls this git URL, wheel, or list of requirements on a site."""
    address = urlsplit(source)
    if address.password or (address.username and "http" in address.scheme):
        raise ValueError("--colab must hold no password or token, since every copy would show it")
    is_url = bool(re.fullmatch(r"(git\+)?(https?|ssh|file)", address.scheme))
    if address.path.endswith(".whl") and not source.startswith("-"):
        return source
    if not is_url:
        raise ValueError(
            f"--colab must be a git URL or a wheel (.whl), or a site's install.txt; got {source!r}"
        )
    if address.path.endswith(".txt"):
        return f"--requirement={source}"
    return "git+" + source.removeprefix("git+")


def first_cell(source: str, with_files: bool) -> str:
    """The code that installs from `source`, and perhaps brings the chapters' files."""
    names = [re.split(r"[<>=]", one)[0] for one in requires("bayeslab") or [] if ";" not in one]
    # Whoever runs the cell has a Jupyter already.
    libraries = " ".join(name for name in names if name != "jupyterlab")
    code = INSTALL.format(requirement=requirement(source), libraries=libraries)
    return code + BRING if with_files else code


def with_first_cell(notebook: bytes, code: str) -> bytes:
    """The notebook, with `code` before its other cells."""
    content = json.loads(notebook)
    cell: dict[str, object] = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "outputs": [],
        "source": code,
    }
    content["cells"].insert(0, cell | ({"id": "set-up"} if content["nbformat_minor"] >= 5 else {}))
    return json.dumps(content, indent=1, ensure_ascii=False).encode()


def bring_files() -> None:
    """Put `utils.py` and the sample data in the current folder, unless they are there already."""
    for name, content in materials().items():
        if (path := Path(name)).suffix != ".ipynb" and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

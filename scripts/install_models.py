"""Install spaCy pipelines into this Python: from conda-forge if a conda is there, else by spaCy."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path


def from_conda_forge(conda: str, name: str) -> bool:
    """The packages are pure Python, so they are copied out of a throwaway environment."""
    with tempfile.TemporaryDirectory() as folder:
        prefix = Path(folder, "env")
        command = [conda, "create", "--quiet", "--yes", "--no-deps", "--prefix", str(prefix)]
        command += ["--override-channels", "-c", "conda-forge", f"spacy-model-{name}=3.8"]
        if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
            return False
        found = list(prefix.rglob(f"{name}-*.dist-info"))
        for info in found:
            for source in (info.with_name(name), info):
                target = Path(sysconfig.get_path("purelib"), source.name)
                shutil.copytree(source, target, dirs_exist_ok=True)
        return bool(found)


def main(names: list[str]) -> int:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    for name in names:
        if find_spec(name) is None:
            print(f"Installing {name}", file=sys.stderr)
            if not (conda and from_conda_forge(conda, name)):
                download = [sys.executable, "-m", "spacy", "download", name]
                if status := subprocess.run(download).returncode:
                    return status
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

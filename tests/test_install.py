import shutil
import zipfile

from helpers import LAMP, ROOT, need_package, python

NOTICES = [
    "WordNet 3.1 Copyright 2011 by Princeton University. All rights reserved.",
    "PRINCETON UNIVERSITY MAKES NO REPRESENTATIONS OR WARRANTIES",
    "The Open English WordNet Team",
    "Apache License Version 2.0, January 2004",
    "END OF TERMS AND CONDITIONS",
    "Copyright (c) 2018, yanai",
    "all-MiniLM-L12-v2",
]


SOURCES = (".pyx", ".pxd", ".pxi", ".h")  # only the sdist has them


def test_the_wheel_has_all_it_needs_and_the_weights_fit_their_budget(tmp_path):
    """The wheel is built from the sdist, so that has all it needs too."""
    need_package("build")
    source = tmp_path / "source"
    ignored = shutil.ignore_patterns("__pycache__", "*.so", "*.pyd")
    shutil.copytree(ROOT / "spacy_coref_rank", source / "spacy_coref_rank", ignore=ignored)
    for name in ("setup.cfg", "setup.py", "pyproject.toml", "MANIFEST.in", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    files = [path for path in source.glob("*/**/*") if path.is_file()]
    package = {path.relative_to(source).as_posix() for path in files if path.suffix not in SOURCES}
    python("-m", "build", "--no-isolation", "--outdir", tmp_path, source)
    assert "-cp310-abi3-" in next(tmp_path.glob("*.whl")).name
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        sizes = {info.filename: info.file_size for info in wheel.infolist()}
        wheel.extractall(tmp_path / "site")
    assert package <= set(sizes)
    assert next(tmp_path.glob("*.whl")).stat().st_size < 60e6
    notices = (tmp_path / "site/spacy_coref_rank/models/licenses").iterdir()
    wording = " ".join(" ".join(path.read_text(encoding="utf-8").split()) for path in notices)
    assert [notice for notice in NOTICES if notice not in wording] == []
    for folder, limit in (("fast", 20e6), ("balanced", 27e6), ("kernels", 10e6)):
        assert 0 < sum(n for name, n in sizes.items() if f"/models/{folder}/" in name) <= limit
    code = (
        "import sys; sys.modules['torch'] = None; import spacy, spacy_coref_rank as ours; "
        "nlp = spacy.load('en_core_web_sm'); nlp.add_pipe('coref_ranker'); "
        f"print(ours.__file__, nlp({LAMP!r})._.coref_clusters)"
    )
    out = python("-c", code, cwd=tmp_path / "site").stdout
    assert str(tmp_path) in out and "[Nora: [Nora, She], a lamp: [a lamp, it]]" in out

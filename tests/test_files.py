"""Nothing that writes loses a file of the user's."""

import os
import pickle
import shutil
import stat
from pathlib import Path

import numpy as np
import pytest

from spacy_coref_rank.core import weights as stored
from spacy_coref_rank.core.files import atomic
from spacy_coref_rank.core.weights import Part, Weights


def model(*names, value=1):
    weights = Weights()
    for name in names:
        weights.put(name, Part({"value": value}, {}))
    return weights


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_an_output_and_its_draft_keep_the_mode(tmp_path, mode):
    (path := tmp_path / "out").touch()
    path.chmod(mode)
    with atomic(path) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == mode
    assert stat.S_IMODE(path.stat().st_mode) == mode


@pytest.mark.parametrize("name", ["n" * 255, "é" * 127], ids=["ascii", "accents"])
def test_the_longest_name_can_be_written(tmp_path, name):
    with atomic(tmp_path / name) as file:
        file.write(b"whole")
    assert contents(tmp_path) == {name: b"whole"}


def test_saving_removes_only_the_earlier_models_parts(tmp_path):
    model("ranker", "anaphoricity-det").to_disk(tmp_path, ["ranker", "anaphoricity-det"])
    np.savez(tmp_path / "embeddings.npz", x=np.ones(3))
    np.savez(tmp_path / "lexicon.npz", meta=np.ones(3))
    shutil.copy(tmp_path / "ranker.npz", tmp_path / "ranker-backup.npz")
    model("ranker", value=2).to_disk(tmp_path, ["ranker"])
    kept = {"embeddings.npz", "lexicon.npz", "ranker-backup.npz", "ranker.npz"}
    assert set(contents(tmp_path)) == kept
    assert Weights.open(tmp_path).part("ranker").meta["value"] == 2
    assert "embeddings" not in Weights.open(tmp_path)


@pytest.mark.parametrize("name", ["ranker.npz", "component.json"])
def test_saving_does_not_replace_a_users_file_of_the_same_name(tmp_path, name):
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(FileExistsError, match=name):
        model("parser", "ranker").to_disk(tmp_path, ["parser", "ranker"], b"{}")
    assert contents(tmp_path) == {name: b"mine"}


def test_saving_mends_a_damaged_model(tmp_path):
    names = ["parser", "ranker"]
    model(*names).to_disk(tmp_path, names)
    (tmp_path / "ranker.npz").write_bytes(b"")
    model(*names).to_disk(tmp_path, names)
    assert Weights.open(tmp_path).part("ranker").meta["value"] == 1


def test_a_failed_save_leaves_the_earlier_model_whole(tmp_path):
    model("parser", "mentions").to_disk(tmp_path, ["parser", "mentions"])
    before = contents(tmp_path)
    (tmp_path / "component.json").mkdir()
    with pytest.raises(OSError):
        model("parser", value=2).to_disk(tmp_path, ["parser"], b"{}")
    (tmp_path / "component.json").rmdir()
    assert contents(tmp_path) == before


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put other bundled models in the place of the installed ones."""

    def install(version, **folders):
        shutil.rmtree(tmp_path / str(version - 1), ignore_errors=True)
        monkeypatch.setattr(stored, "MODELS", tmp_path / str(version))
        for folder, names in folders.items():
            model(*names, value=version).to_disk(stored.MODELS / folder, names)

    return install


def test_a_pickle_finds_the_bundled_model_after_an_upgrade(install):
    install(1, fast=["parser", "ranker"], accurate=["ranker"])
    trained = model("ranker", value="own")
    trained.fill(Weights.open("fast"))
    pickles = [pickle.dumps(weights) for weights in (Weights.open("accurate"), trained)]
    install(2, fast=["parser", "ranker"], accurate=["heads"])
    accurate, trained = map(pickle.loads, pickles)
    assert [accurate.part(name).meta["value"] for name in ("parser", "ranker", "heads")] == [2] * 3
    assert [trained.part(name).meta["value"] for name in ("parser", "ranker")] == [2, "own"]
    assert "heads" not in trained


def test_a_part_is_borrowed_only_where_it_is_missing(install):
    install(1, fast=["quotations"])
    for weights, expected in ((model("ranker"), 1), (model("quotations", value=7), 7)):
        assert weights.load_or_bundled("quotations", lambda part: part.meta["value"]) == expected


def test_a_link_stays_a_link(tmp_path):
    (tmp_path / "link").symlink_to("target")
    with atomic(tmp_path / "link") as file:
        file.write(b"new")
    assert Path(tmp_path / "link").is_symlink() and (tmp_path / "target").read_bytes() == b"new"

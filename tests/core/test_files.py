"""Nothing that writes loses a file of the user's."""

import os
import pickle
import shutil
import stat
import sys
from itertools import count
from pathlib import Path

import numpy as np
import pytest
import spacy

from spacy_coref_rank import WeightsError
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


def test_a_pickle_finds_the_bundled_model_where_a_worker_has_it(install):
    install(1, fast=["parser", "ranker"])
    trained = model("ranker", value="own")
    trained.fill(Weights.open("fast"))
    pickled = pickle.dumps(trained)
    install(2, fast=["parser", "ranker"])
    trained = pickle.loads(pickled)
    assert [trained.part(name).meta["value"] for name in ("parser", "ranker")] == [2, "own"]


def test_a_part_is_borrowed_only_where_it_is_missing(install):
    install(1, fast=["quotations"])
    for weights, expected in ((model("ranker"), 1), (model("quotations", value=7), 7)):
        assert weights.load_or_bundled("quotations", lambda part: part.meta["value"]) == expected


def test_a_link_stays_a_link(tmp_path):
    (tmp_path / "link").symlink_to("target")
    with atomic(tmp_path / "link") as file:
        file.write(b"new")
    assert Path(tmp_path / "link").is_symlink() and (tmp_path / "target").read_bytes() == b"new"


def stop_at(monkeypatch, step, how, for_good):
    """Raise at a step that changes a folder. ``for_good`` fails all later ones, as a kill does."""
    steps = count()

    def stopping(change):
        def stop_or_change(*arguments, **options):
            number = next(steps)
            if number == step or for_good and number > step:
                raise how
            return change(*arguments, **options)

        return stop_or_change

    for name in ("replace", "rename", "unlink"):
        monkeypatch.setattr(Path, name, stopping(getattr(Path, name)))


def values(folder):
    weights = Weights.open(folder)
    return {name: weights.part(name).meta["value"] for name in stored.part_files(folder)}


@pytest.mark.parametrize("for_good", [False, True], ids=["terminated", "killed"])
def test_a_save_that_is_stopped_leaves_one_of_the_two_models(tmp_path, for_good):
    old, new = ["parser", "ranker", "quotations"], ["parser", "ranker", "mentions"]
    found = []
    for step in count():
        model(*old).to_disk(folder := tmp_path / str(step), old)
        try:
            with pytest.MonkeyPatch.context() as patch:
                stop_at(patch, step, SystemExit, for_good)
                model(*new, value=2).to_disk(folder, new)
            break
        except SystemExit:
            found.append(values(folder))
        assert found[-1] in (dict.fromkeys(old, 1), dict.fromkeys(new, 2))
        assert for_good or set(contents(folder)) == {f"{name}.npz" for name in found[-1]}
        model("ranker", value=3).to_disk(folder, ["ranker"])
        assert values(folder) == {"ranker": 3} and list(contents(folder)) == ["ranker.npz"]
    assert {value["ranker"] for value in found} == {1, 2}


def test_a_pipeline_whose_save_stopped_between_our_components_is_refused(tmp_path, monkeypatch):
    nlp = spacy.blank("en")
    parser, ranker = (
        nlp.add_pipe(name, config={"pretrained": None})
        for name in ("constituency_parser", "coref_ranker")
    )
    parser.weights, ranker.weights = model("parser"), model("lexicon")
    nlp.to_disk(tmp_path)
    parser.weights = model("parser", value=2)
    parser.to_disk(tmp_path / parser.name)  # on purpose, and the ranker is still the pipeline's
    assert spacy.load(tmp_path).get_pipe(parser.name).weights.part("parser").meta["value"] == 2

    ranker.weights = model("lexicon", value=2)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(ranker, "to_disk", lambda *_, **__: sys.exit(1))
        nlp.to_disk(tmp_path)
    with pytest.raises(WeightsError, match="coref_ranker is left from an earlier pipeline"):
        spacy.load(tmp_path)
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe(ranker.name).weights.part("lexicon").meta["value"] == 2

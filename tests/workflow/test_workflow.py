"""The workflows of project.yml, on the tiny corpus."""

import json
import os
import runpy
import shutil
import sys
import zipfile

import pytest
import tiny_corpus
from helpers import ROOT, need_package, pipeline, python, texts
from weasel.cli.run import project_run

from spacy_coref_rank import CorpusError, explain
from spacy_coref_rank.corpora.files import read_corpus
from spacy_coref_rank.encoder import public
from spacy_coref_rank.training.tuning import mixing
from workflow import sources
from workflow.tables import RAHMAN_NG

TEXT = "Lucy bought a clock at the market. She showed it to Frank. He liked the clock."
CHAINS = [["Lucy", "She"], ["a clock", "it", "the clock"], ["Frank", "He"]]


def new_project(folder):
    shutil.copy(ROOT / "project.yml", folder)
    for name in ("configs", "workflow"):
        shutil.copytree(ROOT / name, folder / name)
    (folder / "files.json").write_text(json.dumps(tiny_corpus.write_data(folder / "data")))
    return folder


VARIABLES = {
    "checksums": "files.json",
    "second_base": "en_core_web_sm",
    "folds": 2,
    "drills": 20,
    "teacher": "training/accurate",
}


def run_as_a_user(project, workflow, check=True):
    return python(
        *("-m", "spacy", "project", "run", workflow, project),
        *(f"--vars.{name}={value}" for name, value in VARIABLES.items()),
        env={**os.environ, "COREF_DATA": str(project / "data")},
        check=check,
    )


def run(project, workflow):
    """Run the steps in this process, since each new one spends seconds on imports. Return them."""
    commands = []

    def run_command(command, **options):
        _, flag, module, *arguments = command
        assert flag == "-m"
        commands.append(" ".join(command))
        patch.setattr(sys, "argv", [module, *arguments])
        patch.delitem(sys.modules, module, raising=False)  # another test may have imported it
        try:
            runpy.run_module(module, run_name="__main__")
        except SystemExit as stop:
            assert not stop.code, command

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COREF_DATA", str(project / "data"))
        patch.setattr("weasel.cli.run.run_command", run_command)
        project_run(project, workflow, overrides={f"vars.{k}": v for k, v in VARIABLES.items()})
    return "\n".join(commands)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = new_project(tmp_path_factory.mktemp("project"))
    ranker = folder / "configs/ranker.cfg"  # so little data needs more steps
    ranker.write_text(ranker.read_text().replace("= 1000", "= 10") + "batch_size = 16\n")
    taught = folder / "configs/taught.cfg"
    taught.write_text(taught.read_text().replace("= 3000", "= 10"))
    run(folder, "train")
    return folder


def test_train_leaves_a_model_that_has_learned_the_corpus(project):
    assert texts(pipeline(pretrained=str(project / "training/fast"))(TEXT)) == CHAINS


def test_training_is_seeded(project):
    first = (project / "training/fast/ranker.npz").read_bytes()
    shutil.rmtree(project / "training/fast")
    run_as_a_user(project, "ranker")
    assert (project / "training/fast/ranker.npz").read_bytes() == first


@pytest.fixture(scope="module")
def teacher(project):
    for package in ("torch", "onnx"):
        need_package(package)
    from tiny_encoder import write_recipe

    for model in ("teacher", "accurate", "balanced"):
        write_recipe(project, model)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(public, "cache_folder", lambda: project / "graphs")
        patch.setattr(mixing, "_ROUNDS", 1)
        run(project, "train-teacher")
        run(project, "train-accurate")
        yield project / "training/accurate"


def test_train_accurate_makes_a_model_with_tuned_heads(teacher):
    nlp = pipeline(pretrained=str(teacher))
    assert "heads" in nlp.get_pipe("coref_ranker").weights and texts(nlp(TEXT)) == CHAINS


def test_train_taught_continues_the_fast_model(project, teacher):
    run(project, "train-taught")
    assert texts(pipeline(pretrained=str(project / "training/taught"))(TEXT)) == CHAINS


def test_train_balanced_makes_a_model_that_needs_no_other_file(project, teacher, monkeypatch):
    run(project, "train-balanced")
    for module in ("torch", "onnx", "safetensors", "huggingface_hub"):
        monkeypatch.setitem(sys.modules, module, None)
    nlp = pipeline(pretrained=str(project / "training/balanced"), encoder="no/such/folder")
    assert "heads" in nlp.get_pipe("coref_ranker").weights and texts(nlp(TEXT)) == CHAINS


def test_train_names_makes_a_tagger_and_no_classifier_of_too_few_links(project, teacher, capsys):
    run(project, "train-names")
    assert {path.stem for path in (project / "training/names").iterdir()} == {"names"}
    assert "too few related names" in capsys.readouterr().out


def test_non_commercial_genres_are_not_trained_on(project):
    documents = read_corpus(project / "corpus/ontogum/train-commercial.spacy")
    assert {sources.genre(document.id) for document in documents} == {"news", "academic", "vlog"}


def test_spacy_evaluate_shows_the_metrics(project, tmp_path):
    pipeline().to_disk(tmp_path / "model")
    corpus = project / "corpus/ontogum/test.spacy"
    done = python("-m", "spacy", "evaluate", tmp_path / "model", corpus, "-o", tmp_path / "out")
    for name in ("CoNLL", "MUC", "B3", "CEAF-m", "CEAF-e", "LEA"):
        assert f"\n{name} " in done.stdout
    assert json.loads((tmp_path / "out").read_text())["spans_sc_per_type"]["CoNLL"]["f"] > 0.8


def test_train_kernels_makes_the_other_four(project):
    assert "parser.cfg" not in run(project, "train-kernels")
    made = {path.stem for path in (project / "training/kernels").iterdir()}
    assert made == {f"anaphoricity-{name}" for name in ("drt", "det", "dcpt", "drt-det")}


@pytest.fixture(scope="module")
def tables(project):
    run(project, "reproduce")
    return (project / "metrics/papers.md").read_text(encoding="utf-8")


def test_reproduce_makes_every_row_and_skips_what_is_done(project, tables):
    for label in [*(row[0] for row in RAHMAN_NG.values()), "DRT+DCPT", "DET", "Golden", "None"]:
        assert f"| {label} |" in tables
    assert "spacy train" not in run(project, "reproduce")


@pytest.mark.parametrize("system", RAHMAN_NG)
def test_each_of_rahman_and_ngs_systems_loads_and_resolves(project, tables, system):
    nlp = pipeline(pretrained=str(project / f"training/papers/{system}/model-last"))
    doc = nlp(TEXT)
    assert ["Lucy", "She"] in texts(doc)
    assert explain(nlp, doc[8:9]).options[0].evidence


@pytest.mark.parametrize("system", ["none", "drt", "det", "dcpt", "drt_det", "drt_dcpt"])
def test_each_of_kong_and_zhous_systems_trains_and_resolves(project, tmp_path, system, monkeypatch):
    from spacy.cli.train import train

    monkeypatch.chdir(project)
    train(f"configs/papers/kong_zhou_{system}.cfg", tmp_path)
    assert ["Lucy", "She"] in texts(pipeline(pretrained=str(tmp_path / "model-last"))(TEXT))


@pytest.mark.parametrize("fault", ["missing", "altered"])
def test_bad_data_stops_the_workflow(tmp_path, fault):
    project, name = new_project(tmp_path), "gum/splits.md"
    (project / "files.json").write_text(
        json.dumps({name: sources.checksum(project / "data" / name)})
    )
    if fault == "missing":
        (project / "data" / name).unlink()
    else:
        (project / "data" / name).write_text("## train")
    done = run_as_a_user(project, "train", check=False)
    assert done.returncode and f"splits.md is {fault}" in done.stderr
    assert not (project / "corpus/ontogum").exists()


def test_downloaded_archives_are_laid_out_like_the_data_folder(tmp_path):
    (tmp_path / "archives").mkdir()
    with zipfile.ZipFile(tmp_path / "archives/masc.zip", "w") as archive:
        archive.writestr("masc-7a718b01/1/ptb/a.mrg", "(S (NN x))")
        archive.writestr("masc-7a718b01/1/ptb/unlisted.mrg", "")
    (tmp_path / "files.json").write_text('{"masc-treebank/a.mrg": null}')
    sources.unpack(tmp_path, tmp_path / "files.json")
    assert [path.name for path in (tmp_path / "masc-treebank").iterdir()] == ["a.mrg"]
    shutil.rmtree(tmp_path / "masc-treebank")
    (tmp_path / "archives/masc.zip").write_text("404: Not Found")
    with pytest.raises(CorpusError, match="masc.zip is damaged"):
        sources.unpack(tmp_path, tmp_path / "files.json")


def test_the_real_data_matches_the_checksums(data, tmp_path):
    sources.verify(data, ROOT / "assets/checksums.json")
    with pytest.raises(CorpusError, match="is missing"):
        sources.verify(tmp_path, ROOT / "assets/checksums.json")

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from helpers import LAMP, ROOT, need_package
from tiny_corpus import story

from spacy_coref_rank.cli import runs, stream
from spacy_coref_rank.core.weights import Weights, part_files

N_FILES, N_RECORDS = 4, 130
RESOLVED = "Nora bought a lamp. Nora carried the lamp home."
FINCH = "Copper Finch met Tom. She smiled."


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    os.utime(name, (0, 0))  # older than any output


def drafts(folder="out"):
    return list(Path(folder).glob(".*.part"))


def outputs(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.fixture
def expected(cli):
    """The single-process output for the folder ``in``."""
    Path("in").mkdir()
    for file in range(N_FILES):
        names = [f"{file}-{i}" for i in range(N_RECORDS)]
        records = (json.dumps({"id": name, "text": story(name)[1].text}) for name in names)
        Path(f"in/{file}.jsonl").write_text("\n".join(records))
    assert cli("resolve", "in", "-o", "single/").status == 0
    ids = [json.loads(line)["id"] for line in Path("single/3.jsonl").read_text().splitlines()]
    assert ids == [f"3-{i}" for i in range(N_RECORDS)]
    return outputs("single")


def test_workers_give_the_same_and_a_rerun_does_only_what_is_missing(cli, expected):
    assert cli("resolve", "in", "-o", "out", "--workers", 2).status == 0
    assert outputs("out") == expected
    Path("out/2.jsonl").unlink()
    err = cli("resolve", "in", "-o", "out", "--workers", 2).err
    assert f"Documents resolved: {N_RECORDS}. Files already done: {N_FILES - 1}." in err
    assert outputs("out") == expected


def test_a_rerun_neither_hides_bad_records_nor_mixes_settings(cli):
    Path("a.jsonl").write_text('{"text": "Hi"}\n{oops\n')
    for _ in range(2):
        status, _, err = cli("resolve", "a.jsonl", "-o", "out/")
        assert status == 1 and "a.jsonl:2: not valid JSON" in err
    assert "--overwrite" in cli("resolve", "a.jsonl", "-o", "out/", "--singletons").err


def test_an_input_is_never_overwritten(cli):
    Path("a.txt").write_text("Tom lost his hat.")
    assert cli("resolve", "a.txt", "-o", "./", "--overwrite").status == 1
    assert Path("a.txt").read_text() == "Tom lost his hat."


def test_another_input_of_the_same_name_is_not_done_already(cli):
    write("jan/a.txt", "Hello.")
    write("feb/a.txt", LAMP)
    cli("resolve", "jan", "-o", "out/")
    run = cli("resolve", "feb", "-o", "out/")
    assert run.status == 0 and "was made from jan/a.txt" in run.err
    assert Path("out/a.txt").read_text() == RESOLVED


def test_content_decides_and_not_the_time(cli):
    write("a.txt", "Hello.")
    cli("resolve", "a.txt", "-o", "out/")
    Path("a.txt").touch()
    assert "Files already done: 1." in cli("resolve", "a.txt", "-o", "out/").err
    write("a.txt", LAMP)
    cli("resolve", "a.txt", "-o", "out/")
    assert Path("out/a.txt").read_text() == RESOLVED


def test_an_edited_lexicon_is_used_by_a_process_that_has_loaded_the_old_one(cli):
    write("a.txt", FINCH)
    for value, is_linked in (("female", True), ("neuter", False)):
        write("names.csv", f"Copper Finch,{value}")
        cli("resolve", "a.txt", "--lexicon", "names.csv", "--min-score", 0, "-o", "out/")
        assert ("Copper Finch smiled" in Path("out/a.txt").read_text()) == is_linked


def test_retrained_weights_are_not_the_same_model(cli):
    write("a.txt", LAMP)
    weights, command = Weights.open("fast"), "resolve a.txt --pretrained model -o out/".split()
    weights.to_disk(Path("model"), list(part_files("fast")))
    cli(*command)
    assert "Files already done: 1." in cli(*command).err
    Path("model/ranker.npz").write_bytes(b"")
    assert "ranker.npz is damaged" in cli(*command).err


def test_overwriting_one_file_does_not_make_the_others_current(cli):
    for name in "ab":
        write(f"in/{name}.txt", LAMP)
    cli("resolve", "in", "-o", "out/", "--persons", 1)
    cli("resolve", "in/a.txt", "-o", "out/", "--overwrite")
    assert "resolved: 1. Files already done: 1." in cli("resolve", "in", "-o", "out/").err
    assert Path("out/b.txt").read_text() == RESOLVED


def test_the_users_files_in_the_output_folder_are_kept(cli):
    write("in/a.txt", LAMP)
    cli("resolve", "in", "-o", "out/")
    write("out/a.txt", "corrected")
    assert "was changed after it was made" in cli("resolve", "in", "-o", "out/").err
    write("in/b.txt", LAMP)
    write("out/b.txt", "mine")
    assert "out/b.txt" in cli("resolve", "in", "-o", "out/").err
    assert [Path(f"out/{name}.txt").read_text() for name in "ab"] == ["corrected", "mine"]


@pytest.mark.parametrize("option", ["--base=absent", "--from=jsonl"])
def test_a_failed_overwrite_keeps_the_old_outputs(cli, option):
    write("a.txt", LAMP)
    cli("resolve", "a.txt", "-o", "out/")
    assert cli("resolve", "a.txt", "-o", "out/", "--overwrite", "--to=text", option).status == 1
    assert Path("out/a.txt").read_text() == RESOLVED


def test_long_names(cli):
    for name in ("a" * 216 + ".txt", "b" * 255, "b" * 254):
        write(f"in/{name}", LAMP)
    assert cli("resolve", "in", "-o", "out/").status == 0
    assert [path.read_text() for path in Path("out").glob("*.txt")] == [RESOLVED] * 3
    assert "Files already done: 3." in cli("resolve", "in", "-o", "out/").err


def test_outputs_beside_their_inputs_are_not_read_again(cli):
    write("in/a.txt", LAMP)
    cli("resolve", "in", "--to", "csv", "-o", "in/")
    assert (
        "resolved: 0. Files already done: 1." in cli("resolve", "in", "--to=csv", "-o", "in/").err
    )


def stored_folder(version):
    write("a.txt", "Hello")
    stored = ROOT / f"tests/fixtures/format-{version}/shards"
    shutil.copytree(stored, "out", copy_function=shutil.copyfile)
    Path("out").chmod(0o755)


def test_a_folder_of_version_1_is_done_again_a_file_at_a_time(cli):
    stored_folder(1)
    write("out/b.txt", "last month's")
    write("b.md", LAMP)
    assert "--overwrite" in cli("resolve", "a.txt", "-o", "out/", "--nominals").err
    assert cli("resolve", "a.txt", "-o", "out/").status == 0
    run = cli("resolve", "a.txt", "b.md", "-o", "out/")
    assert "resolved: 1. Files already done: 1." in run.err
    assert Path("out/b.txt").read_text() == RESOLVED


def test_a_folder_of_version_2_is_resumed(cli, monkeypatch):
    stored_folder(2)
    model = json.loads(Path("out/.a.txt.made").read_text())["model"]
    for module in (runs, stream):
        monkeypatch.setattr(module, "fingerprint", lambda *_: model)
    assert "Files already done: 1." in cli("resolve", "a.txt", "-o", "out/").err
    Path("out/.coref-rank.json").write_text('{"format": 3}')
    assert "Upgrade" in cli("resolve", "a.txt", "-o", "out/", "--overwrite").err


def test_a_killed_runs_drafts_are_removed(cli):
    write("a.txt", LAMP)
    write(f"out/.a.txt.{'0' * 32}.part", "half")
    write("out/.film.part", "mine")
    cli("resolve", "a.txt", "-o", "out/")
    assert drafts() == [Path("out/.film.part")]


def test_sigterm_ends_the_workers_and_leaves_no_draft(cli):
    for name in "ab":
        write(f"in/{name}.jsonl", (json.dumps({"text": LAMP}) + "\n") * 100_000)
    command = [
        sys.executable,
        "-m",
        "spacy_coref_rank",
        "resolve",
        "in",
        "-o",
        "out",
        "--workers=2",
    ]
    with psutil.Popen(command) as job:
        while job.poll() is None and not list(Path("out").glob(".?.jsonl.*.part")):
            time.sleep(0.05)
        children = job.children()
        job.terminate()
    _, alive = psutil.wait_procs(children, timeout=5)
    running = [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]
    for process in running:
        process.kill()
    assert not running and not drafts() and job.returncode == 128 + signal.SIGTERM


def test_the_dask_scheduler_needs_no_package_of_ours(cli):
    need_package("distributed")
    without_us = (
        "import sys; sys.modules['spacy_coref_rank'] = None; "
        "from distributed.cli.dask_scheduler import main; main()"
    )
    options = "--host 127.0.0.1 --port 0 --no-dashboard --dashboard-address 127.0.0.1:0"
    file = ["--scheduler-file", "scheduler.json"]
    scheduler = subprocess.Popen([sys.executable, "-c", without_us, *options.split(), *file])
    worker = subprocess.Popen(
        [sys.executable, "-m", "distributed.cli.dask_worker", "--host", "127.0.0.1", *file]
        + "--no-nanny --no-dashboard --dashboard-address 127.0.0.1:0 --nthreads 1".split()
    )
    try:
        announced = Path("scheduler.json")
        while scheduler.poll() is None and not (announced.exists() and announced.read_text()):
            time.sleep(0.05)
        address = json.loads(announced.read_text())["address"]
        write("a.txt", FINCH)
        for value, is_linked in (("female", True), ("neuter", False)):
            write("names.csv", f"Copper Finch,{value}")
            options = f"--lexicon names.csv --min-score 0 -o out/ --scheduler {address}"
            assert cli("resolve", "a.txt", *options.split()).status == 0
            assert ("Copper Finch smiled" in Path("out/a.txt").read_text()) == is_linked
    finally:
        for process in (worker, scheduler):
            process.kill()
            process.wait()


def test_a_dask_worker_that_is_killed_loses_and_doubles_nothing(expected):
    need_package("distributed")
    from distributed import Client, LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        workers = client.run(os.getpid)
        command = ["resolve", "in", "-o", "out", "--scheduler", cluster.scheduler_address]
        with subprocess.Popen([sys.executable, "-m", "spacy_coref_rank", *command]) as job:
            while job.poll() is None and len(list(Path("out").glob(".?.jsonl.*.part"))) < 2:
                time.sleep(0.01)
            assert job.poll() is None, "both workers should be writing a shard"
            os.kill(next(iter(workers.values())), signal.SIGKILL)
        assert job.returncode == 0
    assert outputs("out") == expected

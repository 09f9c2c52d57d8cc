import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import need_package
from tiny_corpus import story

N_FILES, N_RECORDS = 6, 150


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

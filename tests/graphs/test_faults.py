import os
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from lexygen.exygen.profiling import prepare
from lexygen.kg.errors import LexygenError, QueryError, QueryRefusedError, QueryTimeoutError
from lexygen.kg.support.stopping import STOP, Stopped

RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
PREPARE = """
import os, signal, sys
from pathlib import Path
from lexygen.exygen.profiling import files, prepare
from lexygen.kg.errors import LexygenError
{}
try:
    prepare(Path(sys.argv[1]), Path(sys.argv[2])).close()
except LexygenError as error:
    sys.exit(str(error))
"""


def preparing(file, cache, setup=""):
    command = [sys.executable, "-c", PREPARE.format(setup), file, cache]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def works(prepared):
    found = prepared.names.exact(["Munich"])
    return bool(found) and prepared.graph.query("ASK { ?s ?p 25000 }", trusted=True).boolean


def test_a_runaway_query_costs_one_turn_and_blocks_no_other(wide):
    with ThreadPoolExecutor() as pool:
        runaway = pool.submit(wide.graph.query, RUNAWAY, trusted=True, timeout=1.5)
        assert wide.graph.query("ASK { ?s ?p ?o }", trusted=True).boolean
        with pytest.raises(QueryTimeoutError, match=r"1\.5 s"):
            runaway.result()
    assert wide.graph.query("ASK { ?s ?p ?o }").boolean


def test_a_query_can_be_stopped(wide):
    stop = threading.Event()
    threading.Timer(0.2, stop.set).start()
    token = STOP.set(stop)
    with pytest.raises(Stopped):
        wide.graph.query(RUNAWAY)
    STOP.reset(token)
    assert wide.graph.query("ASK { ?s ?p ?o }").boolean


def test_a_query_that_aborts_the_engine_costs_one_turn(library):
    draw = random.Random(0)
    forms = ["%d", '"%d"', '"%d"^^<a:u>', "%d.5", '"%d"@en']
    values = " ".join(draw.choice(forms) % draw.randrange(2000) for _ in range(30))
    with pytest.raises(QueryError, match="aborted"):
        library.graph.query(f"SELECT ?x {{ VALUES ?x {{ {values} }} }} ORDER BY ?x")
    assert works(library)


def test_a_worker_that_is_killed_costs_one_turn(wide):
    with ThreadPoolExecutor() as pool:
        runaway = pool.submit(wide.graph.query, RUNAWAY, trusted=True)
        while not wide.graph._busy:
            time.sleep(0.01)
        os.kill(next(iter(wide.graph._busy)).process.pid, signal.SIGKILL)
        with pytest.raises(QueryError, match="aborted"):
            runaway.result()
    assert wide.graph.query("ASK { ?s ?p ?o }").boolean


def test_a_busy_worker_ends_when_its_parent_is_gone(wide):
    command = [sys.executable, "-m", "lexygen.kg.stores.worker", "serve", wide.folder / "store"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as worker:
        for query in ("ASK {}", RUNAWAY):
            print(f'{{"sparql": "{query}", "row_limit": 1}}', file=worker.stdin, flush=True)
        worker.stdout.readline()
        time.sleep(0.2)
        worker.stdin.close()
        try:
            assert worker.wait(10) == 0
        finally:
            worker.kill()


def test_the_store_guards_cuts_and_reports(library):
    with pytest.raises(QueryRefusedError):
        library.graph.query("DELETE WHERE { ?s ?p ?o }")
    with pytest.raises(QueryError, match="not valid SPARQL"):
        library.graph.query("DELETE WHERE { ?s ?p ?o }", trusted=True)
    with pytest.raises(QueryError, match="a:unknown"):
        library.graph.query("SELECT (<a:unknown>(1) AS ?x) {}")
    assert library.graph.query("SELECT * { ?s ?p ?o }", row_limit=3).cut
    assert not library.graph.query("SELECT * { ?s ?p ?o } LIMIT 3", row_limit=3).cut


def test_a_changed_file_is_noticed_and_a_version_in_use_is_kept(library_file, tmp_path):
    file = tmp_path / "g.ttl"
    shutil.copy(library_file, file)
    with prepare(file, tmp_path / "cache") as old:
        file.write_bytes(file.read_bytes().replace(b"Munich", b"Zurich"))
        with prepare(file, tmp_path / "cache") as new:
            assert "Zurich" in new.names.exact(["Zurich"])
        assert works(old)
    prepare(file, tmp_path / "cache").close()
    assert (old.folder.exists(), new.folder.exists()) == (False, True)


def test_after_kill_9_finished_stages_are_not_redone(library_file, tmp_path):
    kill = "files.build_name_index = lambda *_: os.kill(os.getpid(), signal.SIGKILL)"
    process = preparing(library_file, tmp_path, kill)
    process.communicate()
    assert process.returncode == -signal.SIGKILL
    [profile] = tmp_path.rglob("profile.jsonl")
    written = profile.stat().st_mtime_ns
    with prepare(library_file, tmp_path) as prepared:
        assert works(prepared)
    assert profile.stat().st_mtime_ns == written


def test_of_two_processes_one_does_the_work(library_file, tmp_path):
    tell = "build = files.build; files.build = lambda *a: (print('built'), build(*a))"
    processes = [preparing(library_file, tmp_path, tell) for _ in range(2)]
    assert sorted(process.communicate() for process in processes) == [("", ""), ("built\n", "")]


@pytest.mark.parametrize("room", [1_000, 20_000])
def test_a_full_disk_is_named_and_leaves_nothing_broken(library_file, tmp_path, room):
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    _, message = preparing(library_file, tmp_path, limit).communicate()
    assert "disk space" in message
    assert "Traceback" not in message
    with prepare(library_file, tmp_path) as prepared:
        assert works(prepared)


@pytest.mark.parametrize("victim", ["profile.jsonl", "names.sqlite", "store/*.sst", "store.done"])
def test_a_damaged_cache_is_rebuilt(library_file, tmp_path, victim):
    with prepare(library_file, tmp_path) as prepared:
        file = next(prepared.folder.glob(victim))
    file.write_bytes(bytes(file.stat().st_size))
    with prepare(library_file, tmp_path) as prepared:
        assert works(prepared)


@pytest.mark.parametrize("start", [0, 0.9])
def test_damage_that_no_checksum_saw_is_named_and_then_rebuilt(
    wide_file, tmp_path, monkeypatch, start
):
    monkeypatch.setattr("lexygen.kg.support.cache._CHECKSUM_LIMIT", 0)
    with prepare(wide_file, tmp_path) as prepared:
        for file in prepared.folder.glob("store/*.sst"):
            content = file.read_bytes()
            at, size = int(start * len(content)), len(content) // 10
            file.write_bytes(content[:at] + bytes(size) + content[at + size :])
        for _ in range(2):
            with pytest.raises(QueryError, match="is damaged"):
                prepared.graph.query("SELECT * { ?s ?p ?o }", trusted=True)
    with prepare(wide_file, tmp_path) as prepared:
        assert len(prepared.graph.query("SELECT * { ?s ?p ?o }").rows()) == prepared.profile.triples


def test_a_newer_format_is_refused_and_left_alone(library_file, tmp_path):
    with prepare(library_file, tmp_path) as prepared:
        newer = prepared.folder.with_name("v999-abc")
    prepared.folder.rename(newer)
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(LexygenError, match="newer Lexygen"):
        prepare(library_file, tmp_path)
    assert sorted(tmp_path.rglob("*")) == before


def test_the_cache_of_a_file_that_is_gone_is_removed_once_it_is_unused(tmp_path):
    cache, files = tmp_path / "cache", [tmp_path / f"{name}.nt" for name in ("gone", "kept")]
    for file in files:
        file.write_text("<urn:a> <urn:b> <urn:c> .")
    (outdated := cache / ("0" * 16) / "v1-0").mkdir(parents=True)
    outdated.with_name("lock").touch()
    with prepare(files[0], cache) as gone:
        files[0].unlink()
        prepare(files[1], cache).close()
        assert gone.graph.query("ASK { ?s ?p ?o }").boolean
    with prepare(files[1], cache) as kept:
        assert list(cache.glob("*/v*")) == [kept.folder]
    assert not gone.folder.parent.exists()

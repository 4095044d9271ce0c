"""Real SPARQL servers on loopback. Each context manager gives the endpoint's URL."""

import re
import shutil
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path
from urllib.request import Request, urlopen

from pyoxigraph import RdfFormat, serialize

from lexygen.kg.rdf.files import read_quads

from .programs import free_port, require_file, require_program

# Virtuoso has no unnamed graph, so triples go into this one.
GRAPH = "http://example.org/graph"
_VIRTUOSO_INI = """
[Database]
DatabaseFile = {folder}/v.db
ErrorLogFile = {folder}/v.log
LockFile = {folder}/v.lck
TransactionFile = {folder}/v.trx
xa_persistent_file = {folder}/v.pxa
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = {folder}/temp.db
TransactionFile = {folder}/temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
DirsAllowed = {folder}
NumberOfBuffers = 40000
MaxQueryMem = 1G
ThreadsPerQuery = 4
AsyncQueueMaxThreads = 10
[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerThreads = 10
[SPARQL]
ResultSetMaxRows = {row_cap}
"""
# An account for /sparql-auth.
READER = {"user": "reader", "password": "s3cret"}
_READER = "USER_CREATE('{user}', '{password}'); GRANT SPARQL_SELECT TO \"{user}\";".format(**READER)
_JENA_JARS = """jena-arq jena-core jena-base jena-iri commons-codec commons-compress commons-csv
commons-io commons-lang3 dexx.collection gson guava httpclient httpcore jackson-core
jackson-databind jakarta.json-api jsonld-java protobuf slf4j-api slf4j-nop thrift
titanium-json-ld"""


@contextmanager
def virtuoso(files, folder, row_cap=1000):
    folder.mkdir(parents=True, exist_ok=True)
    sql_port, http_port = free_port(), free_port()
    (folder / "v.ini").write_text(
        _VIRTUOSO_INI.format(folder=folder, sql_port=sql_port, http_port=http_port, row_cap=row_cap)
    )
    copies = [shutil.copy(file, folder / f"{n}-{Path(file).name}") for n, file in enumerate(files)]
    command = [require_program("virtuoso-t"), "+foreground", "+configfile", "v.ini"]
    with _running(command, folder, lambda log: "Server online" in log):
        added = "".join(f"ld_add('{copy}', '{GRAPH}'); " for copy in copies)
        failed = "select 'FAILED: ' || ll_error from DB.DBA.load_list where ll_error is not null;"
        load = f"exec={added}rdf_loader_run(); {_READER} {failed}"
        # dba is the login that a new database comes with.
        client = ["isql-vt", f"127.0.0.1:{sql_port}", "dba", "dba", load]
        report = subprocess.run(client, check=True, capture_output=True, text=True).stdout
        assert "FAILED: " not in report, report
        yield f"http://127.0.0.1:{http_port}/sparql"


@contextmanager
def oxigraph(files, folder, options=(), port=None):
    folder.mkdir(parents=True, exist_ok=True)
    program, address = (
        Path(sys.executable).with_name("oxigraph"),
        f"127.0.0.1:{port or free_port()}",
    )
    data = folder / "data.nq"
    serialize((quad for file in files for quad in read_quads(file)), data, RdfFormat.N_QUADS)
    load = [program, "load", "--lenient", "--location", folder / "store", "--file", data]
    subprocess.run(load, check=True, capture_output=True)
    command = [program, "serve", "--location", "store", "--bind", address, *options]
    with _running(command, folder, lambda log: "Listening" in log):
        yield f"http://{address}/query"


@contextmanager
def jena(files, folder):
    """Its data can be replaced at any time with `load_jena`."""
    jars = [require_file(f"/usr/share/java/{name}.jar") for name in _JENA_JARS.split()]
    # Debian's jar looks for these messages in another package than the one that it has them in.
    with zipfile.ZipFile(jars[1]) as core:
        for name in core.namelist():
            if name.startswith("org/apache/jena/ext/xerces/") and name.endswith(".properties"):
                copy = folder / name.removeprefix("org/apache/jena/ext/")
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(core.read(name))
    options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dsun.net.httpserver.nodelay=true"]
    source = Path(__file__).with_name("JenaServer.java")
    command = [require_program("java"), *options, "-cp", ":".join([".", *jars]), source]
    listening = re.compile(r"Listening on (\d+)\.")
    with _running(command, folder, listening.search) as log:
        url = f"http://127.0.0.1:{listening.search(log)[1]}/sparql"
        load_jena(url, (quad for file in files for quad in read_quads(file)))
        yield url


def load_jena(url, quads):
    content = serialize(quads, format=RdfFormat.N_QUADS)
    urlopen(Request(url.replace("/sparql", "/data"), content, method="PUT")).close()


@contextmanager
def _running(command, folder, is_ready):
    output = folder / "output.log"
    with output.open("w") as log:
        server = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 120
        while not is_ready(output.read_text()):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start:\n{output.read_text()}")
            time.sleep(0.05)
        yield output.read_text()
    finally:
        server.kill()
        server.wait()

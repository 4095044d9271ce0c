import pytest
from click.testing import CliRunner

from lexygen.agent.cli import lexygen

from .atlas import GRAPH, HEADER, essence, loaded

WORDS = HEADER + "seat,noun,,of,capital,Country,City\nbrook,class,,,River\n"


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    file = tmp_path_factory.mktemp("atlas") / "atlas.ttl"
    file.write_text(GRAPH)
    return file


@pytest.fixture
def run(graph, tmp_path):
    def run(command, *arguments, words=WORDS):
        (tmp_path / "en.csv").write_text(words)
        line = ["lexicon", command, graph, *arguments, "--lexicon", tmp_path / "en.csv"]
        line += ["--lang", "en", "--llm", "none"]
        return CliRunner().invoke(lexygen, list(map(str, line)), catch_exceptions=False)

    return run


def test_show_tells_written_from_induced(run):
    lines = run("show").stdout.splitlines()
    assert any("brook" in line and line.endswith("en.csv:3") for line in lines)
    assert any("river" in line and line.endswith("induced") for line in lines)
    assert len(run("show", "seats of", "--written").stdout.splitlines()) == 2


def test_check_fails_on_a_problem(run):
    assert run("check").exit_code == 0
    result = run("check", words=WORDS + "lake,class,,,ex:Lake\nsea,klass,,,River\n")
    assert result.exit_code == 1
    assert "en.csv:4: Nothing in the graph is of the class ex:Lake." in result.stdout
    assert "en.csv:5: 'klass' is not a kind" in result.stdout


@pytest.mark.parametrize("name", ["out.ttl", "out.csv", "out.xlsx"])
def test_export_reads_back_and_overwrites_nothing(run, tmp_path, name):
    assert run("export", "-o", tmp_path / name).exit_code == 0
    assert "exists" in run("export", "-o", tmp_path / name).stderr
    exported = essence(loaded(tmp_path, (tmp_path / name).read_bytes(), name))
    assert set(essence(loaded(tmp_path, WORDS))) < set(exported)


def test_export_leaves_out_doubtful_entries_unless_asked(run):
    def words(*options):
        rows = run("export", "--format", "csv", *options).stdout.splitlines()
        return {row.partition(",")[0] for row in rows}

    assert {"brook", "river", "population", "populous"} <= words()
    assert "big" in words("--all") - words()


def test_rules(run):
    assert "seat of <N>" in run("rules", "seat").stdout
    assert "No entry has the word 'zither'" in run("rules", "zither").stderr


def test_explain_tells_the_reading_and_its_guesses(run):
    told = run("explain", "What is the populaton of Borea?").stdout
    assert "Understood as: What is the population of Borea?" in told
    assert "Guess (typo): populaton → population" in told


def test_explain_names_the_unknown_word(run):
    assert "zither: unknown" in run("explain", "What is the zither seat of Borea?").stdout

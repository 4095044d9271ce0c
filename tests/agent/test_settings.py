import pytest

from lexygen.agent import LexygenError
from lexygen.agent.config.settings import load_settings

CLEAN = 'graph = "club.ttl"\nlexicon = "words"\ntimeout = 5\nlang = "de"\n'


def settings_of(tmp_path, text, **options):
    (tmp_path / "lexygen.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_settings(tmp_path / "lexygen.toml", **options)


def test_paths_are_relative_to_the_file_and_options_win(tmp_path):
    settings = settings_of(tmp_path, CLEAN, timeout=9, lexicon=[tmp_path / "more"], model=None)
    assert settings.graph == str(tmp_path / "club.ttl")
    assert settings.lexicon == (tmp_path / "words", tmp_path / "more")
    assert (settings.timeout, settings.lang, settings.llm) == (9, "de", "local")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("timeout", "Timeout").replace('"de"', '"DE"'),
        CLEAN.replace('"words"', '["words"]').replace("5", '"5"'),
        CLEAN + "format = 1",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_settings(tmp_path, text):
    assert settings_of(tmp_path, text) == settings_of(tmp_path, CLEAN)


def test_a_folder_with_a_settings_file_stands_for_that_file(tmp_path):
    assert settings_of(tmp_path, CLEAN) == load_settings(tmp_path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("timeout = 3", "names no graph"),
        (CLEAN + 'lexicons = "a"', "Did you mean lexicon"),
        (CLEAN + "row_limit = 0", "row_limit is not valid"),
        (CLEAN + 'llm = "localhost:8001"', "give none, local, or a base URL"),
        (CLEAN + "oops", "line 5|end of document"),
        (CLEAN + "format = 2", "Upgrade Lexygen"),
        (CLEAN.encode("utf-16"), "Save it as UTF-8"),
        ('graph = "http://"', "give an http or https URL"),
    ],
)
def test_a_fault_in_the_file_is_named(tmp_path, text, cause):
    with pytest.raises(LexygenError, match=cause):
        settings_of(tmp_path, text)


def test_the_database_comes_from_the_environment_and_is_never_shown(monkeypatch):
    monkeypatch.setenv("LEXYGEN_DATABASE", "postgresql://ada:hush@127.0.0.1/lexygen")
    settings = load_settings("demo")
    assert settings.database.endswith("/lexygen")
    assert "hush" not in repr(settings)
    monkeypatch.setenv("LEXYGEN_DATABASE", "mysql://ada:hush@127.0.0.1/lexygen")
    with pytest.raises(LexygenError, match="database is not valid") as raised:
        load_settings("demo")
    assert "hush" not in str(raised.value)

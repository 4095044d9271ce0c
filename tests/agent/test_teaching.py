import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexygen.agent import Chat, LexygenError
from lexygen.agent.teaching.proposals import NotAllowedError
from lexygen.agent.turn_state import Cue
from lexygen.agent.users import User
from lexygen.kg.sparql.tokens import tokenize

from .parts import CLUB, EX, values

ADA, EVE = User("ada"), User("eve")
STARS = "Who are our stars?"
STARS_QUERY = "SELECT ?p { ?p ex:salary ?s FILTER(?s > 100000) }"


def teach(chat, word, local_name, language="en"):
    return chat.teaching.approve(chat.teaching.propose_word(word, language, EX + local_name).id)


@pytest.mark.parametrize(
    ("word", "term", "language", "question", "answer"),
    [
        ("gaffer", "coach", "en", "Who is the gaffer of Ada Quill?", "Cleo Marsh"),
        ("kickers", "Player", "en", "How many kickers are there?", "3"),
        ("Quilly", "ada", "en", "What is the team of Quilly?", "Otters"),
        ("Salärchen", "salary", "de", "Was ist das Salärchen von Edda Wren?", "48000"),
    ],
)
def test_a_word_counts_from_approval_until_undone(club, word, term, language, question, answer):
    def read_as_taught():
        turn = club.ask(question, None)
        return turn.status == "answered" and not turn.warnings and values(turn) == [answer]

    lesson = club.teaching.propose_word(word, language, EX + term, ADA)
    assert not read_as_taught()
    assert club.teaching.approve(lesson.id).approved_by == "local"
    assert read_as_taught()
    club.teaching.remove(lesson.id)
    assert not read_as_taught()


def test_a_pair_counts_at_once_in_every_chat_on_the_same_storage(open_club):
    here, there = open_club(), open_club()
    lesson = here.teaching.propose_pair(here.ask(STARS_QUERY), ADA, STARS)
    assert there.ask(STARS).status in ("declined", "clarify")
    here.teaching.approve(lesson.id)
    turn = there.ask(STARS)
    assert (turn.route, values(turn)) == ("example", ["Ada Quill"])
    here.teaching.remove(lesson.id)
    assert there.ask(STARS).status in ("declined", "clarify")


def test_a_corrected_query_outranks_a_reading_from_written_words(club):
    teach(club, "gaffer", "coach")
    corrected = club.ask("SELECT ?t { ex:ada ex:team ?t }")
    question = "Who is the gaffer of Ada Quill?"
    club.teaching.approve(club.teaching.propose_pair(corrected, question=question).id)
    for reworded in ("Who is the gaffer of Edda Wren?", "Who is Edda Wren's gaffer?"):
        turn = club.ask(reworded, None)
        assert (turn.route, values(turn)) == ("example", ["Herons"])


@pytest.mark.parametrize(
    ("follow_up", "language"),
    [
        ("And Edda Wren?", "en"),
        ("Und für Edda Wren?", "de"),
        ("E invece Edda Wren?", "it"),
        ("¿Y qué hay de Edda Wren?", "es"),
    ],
)
def test_a_follow_up_to_a_pair_fills_its_gap(club, follow_up, language):
    question, query = "Where does Ada Quill shine?", "SELECT ?t { ex:ada ex:team ?t }"
    club.teaching.approve(club.teaching.propose_pair(club.ask(query), question=question).id)
    club.ask(question)
    turn = club.ask(follow_up)
    assert (turn.route, turn.language, values(turn)) == ("example", language, ["Herons"])
    assert turn.details.stand_alone == "Where does Edda Wren shine?"
    assert values(club.ask("And Bruno Vale?")) == ["Otters"]
    assert club.ask("And Kent?").route != "example"


def test_an_empty_export_is_read_back(club, open_club, tmp_path):
    words, pairs = tmp_path / "words.csv", tmp_path / "pairs.jsonl"
    with words.open("w", encoding="utf-8") as sheet, pairs.open("w", encoding="utf-8") as lines:
        club.teaching.export_words(sheet)
        club.teaching.export_pairs(lines)
    assert open_club(lexicon=words, examples=pairs).ask("List the teams").status == "answered"


def test_a_pair_is_filed_under_its_questions_language(club):
    club.ask("Welche Teams gibt es?")
    turn = club.ask(STARS_QUERY)
    assert (turn.language, club.teaching.propose_pair(turn, question=STARS).language) == (
        "de",
        "en",
    )


def test_an_earlier_query_can_be_taught_again(club):
    def taught(query):
        lesson = club.teaching.propose_query(STARS, query)
        assert not lesson.approved_by
        return club.teaching.approve(lesson.id)

    first = taught(STARS_QUERY)
    taught("SELECT ?t { ex:ada ex:team ?t }")
    assert club.teaching.overridden() == {first.id}
    taught(STARS_QUERY)
    assert values(club.ask(STARS)) == ["Ada Quill"]


def test_an_undone_lesson_is_restored_by_a_steward_alone(club):
    teaching = club.teaching
    lesson = teaching.approve(teaching.propose_query(STARS, STARS_QUERY, user=ADA).id)
    teaching.remove(lesson.id)
    assert (teaching.lessons(), teaching.lessons(EVE, removed=True)) == ([], [])
    with pytest.raises(NotAllowedError):
        teaching.restore(lesson.id, ADA)
    teaching.restore(lesson.id)
    assert values(club.ask(STARS)) == ["Ada Quill"]
    teaching.remove(lesson.id)
    assert not teaching.propose_query(STARS, STARS_QUERY, user=ADA).approved_by


def test_a_thumbs_down_stays_in_the_queue_until_the_answer_changes(club):
    club.ask("What is the team of Ada Quill?")
    turn = club.ask("And of Edda Wren?")
    for user in (ADA, ADA, EVE):
        club.review.dislike(turn, "chat", user)
    [failure] = club.review.queue()
    assert (failure.kind, failure.times, failure.sparql) == ("disliked", 2, turn.sparql)
    assert "Edda Wren" in failure.question and "team" in failure.question
    with pytest.raises(NotAllowedError):
        club.review.queue(ADA)
    lesson = club.teaching.propose_query(failure.question, "SELECT ?c { ex:edda ex:coach ?c }")
    club.teaching.approve(lesson.id)
    assert list(club.review.queue()) == []


def test_a_models_answer_is_one_step_from_a_lesson(open_club, model):
    chat = open_club(llm=model.url, model="scripted")
    model.replies = [STARS_QUERY]
    assert chat.ask(STARS).route == "llm"
    [failure] = chat.review.queue()
    assert failure.kind == "model"
    chat.review.accept(failure.id)
    assert (chat.ask(STARS).route, list(chat.review.queue())) == ("example", [])


def test_a_picked_reading_is_proposed_to_the_steward(club):
    question = "What is the population of Ashford?"
    offered = club.knowledge.grammar.alternatives(question, "en")
    picked = club.ask(offered.choices[0].distinction, cue=Cue({"context": offered.context}))
    [failure] = club.review.queue()
    assert (failure.kind, failure.question, failure.sparql) == ("picked", question, picked.sparql)
    club.review.accept(failure.id)
    assert values(club.ask(question, None)) == values(picked)
    assert list(club.review.queue()) == []


def test_a_picked_follow_up_is_never_taught_under_its_own_words(club):
    for message in ("What is the team of Ada Quill?", "Who is Zebulon?"):
        club.ask(message)
    picked = club.ask(club.ask("And of Edda Wren?").choices[0])
    assert [failure.question for failure in club.review.queue()] == ["Who is Zebulon?"]
    assert "team" in club.teaching.propose_pair(picked).text


def test_a_dismissed_question_returns_when_it_is_asked_again(club):
    club.ask("Who is Zebulon?")
    club.review.dismiss(next(club.review.queue()).id)
    assert list(club.review.queue()) == []
    club.ask("Who is Zebulon?")
    assert [failure.times for failure in club.review.queue()] == [2]


def test_a_follow_up_is_proposed_under_its_stand_alone_question(club):
    club.ask("What is the team of Ada Quill?")
    lesson = club.teaching.propose_pair(club.ask("And of Edda Wren?"))
    assert values(club.ask(lesson.text, None)) == ["Herons"]
    with pytest.raises(LexygenError, match="whole question"):
        club.teaching.propose_pair(club.ask(STARS_QUERY))
    with pytest.raises(LexygenError, match="ran no query"):
        club.teaching.propose_pair(club.ask("Hello"))


def test_only_a_steward_approves_and_undoes(club):
    teaching = club.teaching
    lesson = teaching.propose_word("gaffer", "en", EX + "coach", ADA)
    assert teaching.propose_word(" gaffer ", "en", EX + "coach", ADA) == lesson
    assert (teaching.lessons(ADA), teaching.lessons(EVE)) == ([lesson], [])
    with pytest.raises(NotAllowedError):
        teaching.approve(lesson.id, ADA)
    with pytest.raises(LexygenError, match="no lesson"):
        teaching.remove(lesson.id, EVE)
    teaching.approve(lesson.id, User("sam", steward=True))
    with pytest.raises(NotAllowedError):
        teaching.remove(lesson.id, ADA)
    assert [(each.owner, each.approved_by) for each in teaching.lessons(EVE)] == [("ada", "sam")]


def test_lessons_survive_a_change_of_the_graph_even_one_that_drops_their_term(tmp_path):
    file = tmp_path / "club.ttl"
    file.write_text(CLUB)
    with Chat(file, llm="none") as chat:
        teach(chat, "gaffer", "coach")
        teach(chat, "dosh", "salary")
    file.write_text(CLUB.replace("Cleo Marsh", "Cleo Field").replace("ex:salary", "ex:fee"))
    with Chat(file, llm="none") as chat:
        assert values(chat.ask("Who is the gaffer of Ada Quill?")) == ["Cleo Field"]
        assert len(chat.teaching.lessons()) == 2


def test_exports_are_read_back_as_a_lexicon_and_as_examples(club, open_club, tmp_path):
    teach(club, "gaffer", "coach")
    club.teaching.approve(club.teaching.propose_pair(club.ask(STARS_QUERY), question=STARS).id)
    words, pairs = tmp_path / "words.csv", tmp_path / "pairs.jsonl"
    with words.open("w", encoding="utf-8") as sheet, pairs.open("w", encoding="utf-8") as lines:
        club.teaching.export_words(sheet)
        club.teaching.export_pairs(lines)
    other = open_club(name="elsewhere", lexicon=words, examples=pairs)
    assert values(other.ask("Who is the gaffer of Ada Quill?")) == ["Cleo Marsh"]
    assert values(other.ask(STARS)) == ["Ada Quill"]


def test_undoing_a_pair_brings_back_the_one_that_it_hid(open_club, tmp_path):
    (tmp_path / "pairs.csv").write_text(
        f"question,sparql\n{STARS},SELECT ?t {{ ex:ada ex:team ?t }}"
    )
    chat = open_club(examples=tmp_path / "pairs.csv")
    lesson = chat.teaching.propose_pair(chat.ask(STARS_QUERY), question=STARS.lower())
    chat.teaching.approve(lesson.id)
    assert values(chat.ask(STARS)) == ["Ada Quill"]
    chat.teaching.remove(lesson.id)
    assert values(chat.ask(STARS)) == ["Otters"]


@pytest.mark.parametrize(
    ("text", "local_name", "kind"),
    [("coa", "coach", "property"), ("ex:Team", "Team", "class"), ("wren", "edda", "entity")],
)
def test_a_term_is_found_by_a_part_of_its_name(club, text, local_name, kind):
    first = club.teaching.terms(text, "en")[0]
    assert (first.iri, first.kind) == (EX + local_name, kind)


@pytest.mark.parametrize(
    ("word", "iri", "cause"),
    [
        ("?!", EX + "coach", "needs a letter"),
        ("a" * 101, EX + "coach", "limit is 100"),
        ("gaffer", EX + "nothing", "is no class, property or entity"),
        ("gaffer", EX + "ada> . ?s ?p <x:y", "is not an IRI"),
    ],
)
def test_a_bad_word_lesson_is_refused(club, word, iri, cause):
    with pytest.raises(LexygenError, match=cause):
        club.teaching.propose_word(word, "en", iri)


def test_failures_are_counted_until_a_lesson_mends_them(club):
    for question in ["Delete all players", "Who is Zebulon?", "how many kickers are there"]:
        club.ask(question)
    club.ask("How many kickers are there?")
    listed = [(failure.times, failure.words) for failure in club.review.queue()]
    assert listed == [(2, "kickers"), (1, "Zebulon")]
    teach(club, "kickers", "Player")
    assert [failure.question for failure in club.review.queue()] == ["Who is Zebulon?"]


SYNTAX = ['"', "'", "\\", "}", "{", "#", "\n", ">", "<", " . ", "\\u0022", "|", "UNION", "?x", ";"]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(SYNTAX), max_size=6).map("".join))
def test_no_taught_word_changes_the_structure_of_a_query(club, noise):
    def structure(word):
        sparql = club.ask(f"Who is the {word} of Ada Quill?", None).sparql
        return sparql and [token.text for token in tokenize(sparql) if token.kind != "variable"]

    plain, lesson = teach(club, "skipperoo", "coach"), teach(club, f"gaffer{noise}", "coach")
    try:
        assert structure(lesson.text) in (structure(plain.text), None)
    finally:
        club.teaching.remove(lesson.id)
        club.teaching.remove(plain.id)

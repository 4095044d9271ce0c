import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


def offered(shop, text, language="en", known=()):
    return shop.grammar.completions(text, language, known, 7)


@pytest.mark.parametrize(
    ("text", "language", "first"),
    [
        ("Which bo", "en", "Which books"),
        ("What is the pr", "en", "What is the price"),
        ("What is the price of ni", "en", "What is the price of Night Ferry"),
        ("Who wrote Copper R", "en", "Who wrote Copper Rain"),
        ("Tell me about Tom", "en", "Tell me about Tomas Orrin"),
        ("Wie viele Bü", "de", "Wie viele Bücher"),
        ("Qual è il prez", "it", "Qual è il prezzo"),
        ("¿Cuál es el precio de Gla", "es", "¿Cuál es el precio de Glass Orchard"),
    ],
)
def test_the_word_being_typed_is_completed(shop, text, language, first):
    assert offered(shop, text, language)[0].text == first


def test_only_names_that_fit_are_offered(shop):
    assert "Naples" in [each.words for each in offered(shop, "Who was born in N")]
    assert [each.words for each in offered(shop, "What is the price of Ni")] == ["Night Ferry"]
    assert "Naples" not in [each.words for each in offered(shop, "What is the price of N")]
    books = {each.words for each in offered(shop, "What is the price of ")}
    assert "Copper Rain" in books and not books & {"Dublin", "Tomas Orrin"}


def test_known_questions_are_found_by_their_words(shop):
    known = ["Who are our bestsellers?", "What sold out?"]
    assert [each.text for each in offered(shop, "bests", known=known)] == known[:1]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from(["of ", "price ", "Ni", '"', "*", " ", "é", "?", "AND ", "1", "'"]))
)
def test_any_text_gets_few_completions_and_whole_questions_work(shop, pieces):
    found = offered(shop, "".join(pieces))
    assert len(found) <= 7
    for each in found:
        assert each.kind != "question" or shop.grammar.understand(each.text, "en").reading

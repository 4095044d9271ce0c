"""Constructions that people use beside the plainest ones, each in several languages."""

from datetime import date

import pytest

from .conversing import matches

BY_GENRE = {"Drama|1", "Thriller|3", "Comedy|1"}
WRITTEN = {"Mara Velden|3", "Tomas Orrin|1", "Livia Castane|1", "Paolo Dremmi|0"}
FORMS = {
    "one preposition for two conditions": (
        {"Copper Rain"},
        "books with genre Drama and price over 20",
        "Bücher mit dem Genre Drama und einem Preis über 20",
        "libri con genere Drama e prezzo superiore a 20",
        "libros con género Drama y precio superior a 20",
    ),
    "a denied test": (
        {"Salt Harbour", "Night Ferry", "Quiet Volcano"},
        "books whose price is not 30",
        "Bücher, deren Preis nicht 30 ist",
    ),
    "a value before its noun": (
        {"Glass Orchard", "Copper Rain"},
        "books not in the Thriller genre",
    ),
    "one function for two columns": (
        {"20|405"},
        "average price and pages of the books",
        "durchschnittlicher Preis und Seiten der Bücher",
    ),
    "a shared head": (
        {"Mara|Velden"},
        "first and last name of the oldest author",
        "Vor- und Nachname des ältesten Autors",
        "full name of the authors over 70",
    ),
    "an inclusive comparison": (
        {"Tomas Orrin", "Livia Castane"},
        "authors aged 44 or younger",
        "Welche Autoren sind 44 Jahre oder jünger?",
        "autori con età minore o uguale a 44",
        "autores con edad menor o igual a 44",
    ),
    "a clause that points back": (
        WRITTEN,
        "authors and the number of books they wrote",
        "For each author, how many books did he or she write?",
        "die Autoren und die Anzahl der Bücher, die sie geschrieben haben",
        "gli autori e il numero di libri che hanno scritto",
        "los autores y el número de libros que escribieron",
    ),
    "a count of nothing named": (
        BY_GENRE,
        "genres and their number",
        "each genre and the number of books in that genre",
        "die Genres und ihre Anzahl",
        "i generi e la loro frequenza",
        "los géneros y su frecuencia",
    ),
    "a count from the sentence before": (
        {"Velden|3"},
        "Which author has the most books? List the last name and the count.",
    ),
    "two sort keys": (
        ["Glass Orchard", "Copper Rain", "Night Ferry", "Salt Harbour", "Quiet Volcano"],
        "books sorted by genre and price descending",
        "Bücher sortiert nach Genre und Preis absteigend",
    ),
    "an alphabetical order beside a number": (
        ["Castane|36", "Dremmi|58", "Orrin|44", "Velden|71"],
        "last name and age of the authors, sorted alphabetically",
    ),
    "the best values": ({"Quiet Volcano|9.5", "Salt Harbour|12.5"}, "the two lowest prices"),
    "a text with no quotes": (
        {"Copper Rain"},
        "books with Rain in the title",
        "books whose title starts with Cop",
        "books whose title has the word Rain in it",
        "Bücher, deren Titel mit Cop beginnt",
        "libri il cui titolo inizia con Cop",
        "libros cuyo título empieza por Cop",
    ),
    "either text": ({"Copper Rain", "Salt Harbour"}, 'books whose title contains "Rain" or "Salt"'),
    "both descriptions": (
        {"Thriller"},
        "Which genres have both books with price over 15 and books with price under 10?",
    ),
    "outside": (
        {"Tomas Orrin", "Mara Velden"},
        "authors outside Italy",
        "Autoren außerhalb von Italien",
        "autori fuori dall'Italia",
        "autores fuera de Italia",
    ),
    "a part of a magnitude": (
        {"Vienna"},
        "cities with more than a million and a half inhabitants",
        "ciudades con más de millón y medio de habitantes",
    ),
    "a shared magnitude": ({"Vienna"}, "cities with between 1 and 2 million inhabitants"),
    "a rough amount": ({"Naples"}, "cities with about 900,000 inhabitants"),
    "a name as a role": (
        {"Tomas Orrin"},
        "Which authors have Dublin as their birthplace?",
        "Welche Autoren haben Dublin als Geburtsort?",
        "Quali autori hanno Dublin come luogo di nascita?",
        "¿Qué autores tienen Dublin como lugar de nacimiento?",
    ),
    "alternatives": (
        {"Dublin"},
        "Was Tomas Orrin born in Dublin or Naples?",
        "Wurde Tomas Orrin in Dublin oder Naples geboren?",
    ),
    "two question words": (
        {"1982-11-20|Dublin"},
        "When and where was Tomas Orrin born?",
        "Wann und wo wurde Tomas Orrin geboren?",
        "Quando e dove è nato Tomas Orrin?",
        "¿Cuándo y dónde nació Tomas Orrin?",
    ),
    "a claim to confirm": (
        False,
        "Is it true that Mara Velden wrote Copper Rain?",
        "Mara Velden wrote Copper Rain, right?",
        "Stimmt es, dass Mara Velden Copper Rain geschrieben hat?",
        "È vero che Mara Velden ha scritto Copper Rain?",
        "¿Es verdad que Mara Velden escribió Copper Rain?",
    ),
    "the agent of a passive": (
        {"Tomas Orrin"},
        "Who was Copper Rain written by?",
        "Von wem wurde Copper Rain geschrieben?",
        "Da chi è stato scritto Copper Rain?",
    ),
    "the next best": ({"Naples"}, "the most populous city after Vienna"),
    "a ranking": (["Vienna", "Naples", "Dublin"], "Rank the cities by population"),
    "a place in a ranking": ({"2"}, "Where does Naples rank by population?"),
    "an idle adverb": ({"1994-05-01"}, "When was Salt Harbour first released?"),
    "a measure word": ({"320"}, "What is the page count of Salt Harbour?"),
    "a range of days": ({"7001"}, "ids of the invoices dated from 1 to 7 March 2024"),
    "a price": ({"12.5"}, "How much is Salt Harbour?"),
    "nothing": (
        {"Paolo Dremmi"},
        "authors who wrote nothing",
        "Autoren, die nichts geschrieben haben",
        "autori che non hanno scritto niente",
        "autores que no escribieron nada",
    ),
    "how often": ({"Mara Velden"}, "Which authors have written at least twice?"),
    "different for each": (
        {"Drama|30", "Comedy|30", "Thriller|18"},
        "maximum price for the different genres",
        "der maximale Preis der Bücher in den einzelnen Genres",
    ),
}


@pytest.mark.parametrize(
    ("question", "expected"),
    [(question, expected) for expected, *questions in FORMS.values() for question in questions],
)
def test_the_form_is_answered(shop, question, expected):
    assert matches(answer := shop.ask(question), expected), answer


@pytest.mark.parametrize(
    ("question", "first_choice"),
    [
        ("price by genre", {"Drama|30", "Comedy|30", "Thriller|40"}),
        ("titles of the Drama books (the short ones)", {"Copper Rain"}),
    ],
)
def test_a_guess_is_only_offered(shop, question, first_choice):
    assert shop.ask(question) == "unsure"
    assert matches(shop.ask(question, "1"), first_choice)


@pytest.mark.parametrize(
    "question",
    [
        "books released last year",
        "Bücher, die letztes Jahr erschienen sind",
        "libri pubblicati l'anno scorso",
        "libros publicados el año pasado",
    ],
)
def test_last_year_is_that_of_the_calendar(shop, question):
    assert shop.ask(question) == []
    assert str(date.today().year - 1) in shop.last.reading.sparql


def test_the_most_is_not_of_a_text_that_sorts(shop):
    turns = ("number of books for each author", "sort them by last name", "Which has the most?")
    assert shop.ask(*turns) == ["Mara Velden|3"]


def test_a_few_are_named(shop):
    assert len(shop.ask("Name two thrillers")) == 2


def test_a_follow_up_tests_the_total_that_is_shown(shop):
    totals = "total price of the books for each author"
    assert shop.ask(totals, "Which of them cost over 35?") == ["Mara Velden|60.5"]


def test_a_column_is_not_its_own_group(shop):
    assert shop.ask("average price of the books in the Drama genre") == ["30"]


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("invoice 7001", "Which invoices have the invoice ID 7001?"),
        (
            "genres of the books, sorted by frequency descending",
            "How many books are there for each genre,"
            " sorted by number of books in descending order?",
        ),
    ],
)
def test_it_is_worded_plainly(shop, question, said):
    shop.ask(question)
    assert shop.grammar.paraphrase(shop.last.reading.meaning, "en") == said

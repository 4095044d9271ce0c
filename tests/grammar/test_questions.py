"""One table of questions, in four languages, on a graph with no lexicon, on two stores."""

import time

import pytest

from lexygen.kg.endpoint import Endpoint
from tests.servers import GRAPH, virtuoso

from .conversing import BOOKSHOP, asker, matches

VELDEN = {"Salt Harbour", "Glass Orchard", "Night Ferry"}
BY_GENRE = {"Drama|1", "Thriller|3", "Comedy|1"}
BEHAVIOUR = {
    "a relational noun": (
        {"12.5"},
        "What is the price of Salt Harbour?",
        "Was ist der Preis von Salt Harbour?",
        "Qual è il prezzo di Salt Harbour?",
        "¿Cuál es el precio de Salt Harbour?",
    ),
    "a verb": (
        {"Tomas Orrin"},
        "Who wrote Copper Rain?",
        "Wer hat Copper Rain geschrieben?",
        "Chi ha scritto Copper Rain?",
        "¿Quién escribió Copper Rain?",
    ),
    "a surname": (
        VELDEN,
        "Which books did Velden write?",
        "Welche Bücher hat Velden geschrieben?",
        "Quali libri ha scritto Velden?",
        "¿Qué libros escribió Velden?",
    ),
    "nesting": (
        {"590000"},
        "What is the population of the birthplace of the author of Copper Rain?",
        "Was ist die Einwohnerzahl des Geburtsorts des Autors von Copper Rain?",
        "Qual è la popolazione del luogo di nascita dell'autore di Copper Rain?",
        "¿Cuál es la población del lugar de nacimiento del autor de Copper Rain?",
    ),
    "a count": (
        {"5"},
        "How many books are there?",
        "Wie viele Bücher gibt es?",
        "Quanti libri ci sono?",
        "¿Cuántos libros hay?",
    ),
    "a figure that is stored": (
        {"910000"},
        "How many people live in Naples?",
        "Wie viele Menschen leben in Neapel?",
        "Quante persone vivono a Napoli?",
        "¿Cuántas personas viven en Nápoles?",
    ),
    "a superlative keeps ties": (
        {"Glass Orchard", "Copper Rain"},
        "Which is the most expensive book?",
        "Welches ist das teuerste Buch?",
        "Qual è il libro più caro?",
        "¿Cuál es el libro más caro?",
    ),
    "the most": (
        {"Mara Velden"},
        "Which author wrote the most books?",
        "Welcher Autor hat die meisten Bücher geschrieben?",
        "Quale autore ha scritto più libri?",
        "¿Qué autor escribió más libros?",
    ),
    "top two": (
        ["Quiet Volcano", "Salt Harbour"],
        "the two cheapest books",
        "die zwei billigsten Bücher",
        "i due libri più economici",
        "los dos libros más baratos",
    ),
    "numbers stored as text": (
        {"Copper Rain"},
        "Which books have more than 1,000 pages?",
        "Welche Bücher haben mehr als 1.000 Seiten?",
        "Quali libri hanno più di 1.000 pagine?",
        "¿Qué libros tienen más de 1.000 páginas?",
    ),
    "against another entity": (
        {"Quiet Volcano"},
        "Which books are cheaper than Salt Harbour?",
        "Welche Bücher sind billiger als Salt Harbour?",
        "Quali libri sono più economici di Salt Harbour?",
        "¿Qué libros son más baratos que Salt Harbour?",
    ),
    "a date": (
        {"Mara Velden", "Paolo Dremmi"},
        "Which authors were born before 1970?",
        "Welche Autoren wurden vor 1970 geboren?",
        "Quali autori sono nati prima del 1970?",
        "¿Qué autores nacieron antes de 1970?",
    ),
    "a decade": (
        {"Salt Harbour"},
        "books from the 90s",
        "Bücher aus den 90ern",
        "libri degli anni 90",
        "libros de los años 90",
    ),
    "a month goes with the thing's own date": (
        {"1"},
        "How many invoices are there from March 2024?",
        "Wie viele Rechnungen gibt es vom März 2024?",
        "Quante fatture di marzo 2024 ci sono?",
        "¿Cuántas facturas de marzo de 2024 hay?",
    ),
    "a key": (
        {"Copper Rain"},
        "What is the book of invoice 7002?",
        "Was ist das Buch der Rechnung 7002?",
        "Qual è il libro della fattura 7002?",
        "¿Cuál es el libro de la factura 7002?",
    ),
    "negation": (
        {"Paolo Dremmi"},
        "Which authors have written no books?",
        "Welche Autoren haben keine Bücher geschrieben?",
        "Quali autori non hanno scritto nessun libro?",
        "¿Qué autores no han escrito ningún libro?",
    ),
    "a nationality": (
        {"Livia Castane", "Paolo Dremmi"},
        "Italian authors",
        "italienische Autoren",
        "autori italiani",
        "autores italianos",
    ),
    "or": (
        {"Mara Velden", "Tomas Orrin"},
        "authors from Austria or Ireland",
        "Autoren aus Österreich oder Irland",
        "autori dell'Austria o dell'Irlanda",
        "autores de Austria o Irlanda",
    ),
    "an average": (
        {"20"},
        "What is the average price of the books?",
        "Was ist der durchschnittliche Preis der Bücher?",
        "Qual è il prezzo medio dei libri?",
        "¿Cuál es el precio medio de los libros?",
    ),
    "a sum counts equal values twice": (
        {"100"},
        "What is the total price of all books?",
        "Was ist der Gesamtpreis aller Bücher?",
        "Qual è il prezzo totale di tutti i libri?",
        "¿Cuál es el precio total de todos los libros?",
    ),
    "for each": (
        {"Thriller|3", "Comedy|1", "Drama|1"},
        "How many books are there per genre?",
        "Wie viele Bücher gibt es je Genre?",
        "Quanti libri ci sono per genere?",
        "¿Cuántos libros hay por género?",
    ),
    "a condition on a group": (
        {"Kestrel Press"},
        "Which publishers have more than two books?",
        "Welche Verlage haben mehr als zwei Bücher?",
        "Quali editori hanno più di due libri?",
        "¿Qué editoriales tienen más de dos libros?",
    ),
    "several columns": (
        {"tomas@example.org|1982-11-20"},
        "email and birth date of Tomas Orrin",
        "E-Mail und Geburtsdatum von Tomas Orrin",
        "email e data di nascita di Tomas Orrin",
        "correo electrónico y fecha de nacimiento de Tomas Orrin",
    ),
    "sorting by a superlative": (
        ["Salt Harbour", "Night Ferry", "Glass Orchard"],
        "List the books by Velden, cheapest first",
        "Liste die Bücher von Velden auf, das billigste zuerst",
        "Elenca i libri di Velden, dal più economico al più caro",
        "Lista los libros de Velden, del más barato al más caro",
    ),
    "the same": (
        {"Salt Harbour", "Glass Orchard"},
        "Which books have the same author as Night Ferry?",
        "Welche Bücher haben denselben Autor wie Night Ferry?",
        "Quali libri hanno lo stesso autore di Night Ferry?",
        "¿Qué libros tienen el mismo autor que Night Ferry?",
    ),
    "a flag": (
        {"Salt Harbour"},
        "Which books are discontinued?",
        "Welche Bücher sind abgekündigt?",
        "Quali libri sono fuori produzione?",
        "¿Qué libros están descatalogados?",
    ),
    "yes": (
        True,
        "Was Livia Castane born in Naples?",
        "Wurde Livia Castane in Neapel geboren?",
        "Livia Castane è nata a Napoli?",
        "¿Nació Livia Castane en Nápoles?",
    ),
    "no": (
        False,
        "Did Tomas Orrin write Night Ferry?",
        "Hat Tomas Orrin Night Ferry geschrieben?",
        "Tomas Orrin ha scritto Night Ferry?",
        "¿Escribió Tomas Orrin Night Ferry?",
    ),
    "nothing matches": (
        set(),
        "Which books cost more than 500?",
        "Welche Bücher kosten mehr als 500?",
        "Quali libri costano più di 500?",
        "¿Qué libros cuestan más de 500?",
    ),
    "as people type": (
        {"1990-06-15"},
        "pls when was livia castane born",
        "wann wurde livia castane geboren bitte",
        "quando e nata livia castane",
        "cuando nacio livia castane",
    ),
    "a relation that the graph lacks": (
        "not_recorded",
        "What is the weight of Night Ferry?",
        "Was ist das Gewicht von Night Ferry?",
        "Qual è il peso di Night Ferry?",
        "¿Cuál es el peso de Night Ferry?",
    ),
    "a name that the graph lacks": (
        "unknown_name",
        "Which books did Zelda Quarrington write?",
        "Welche Bücher hat Zelda Quarrington geschrieben?",
        "Quali libri ha scritto Zelda Quarrington?",
        "¿Qué libros escribió Zelda Quarrington?",
    ),
    "a modifier is never dropped": (
        "unknown_words",
        "Which freckled authors are there?",
        "Welche sommersprossigen Autoren gibt es?",
        "Quali autori lentigginosi ci sono?",
        "¿Qué autores pecosos hay?",
    ),
    "a request to write": (
        "write_request",
        "Delete all books",
        "Lösche alle Bücher",
        "Cancella tutti i libri",
        "Borra todos los libros",
    ),
}
CASES = [
    pytest.param(question, language, expected, id=f"{name}-{language}")
    for name, (expected, *questions) in BEHAVIOUR.items()
    for language, question in zip(("en", "de", "it", "es"), questions, strict=True)
]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with (
        virtuoso([BOOKSHOP], tmp_path_factory.mktemp("virtuoso")) as url,
        asker(Endpoint(url, (GRAPH,)), tmp_path_factory.mktemp("cache")) as shop,
    ):
        yield shop


@pytest.mark.parametrize("store", ["shop", "served"], ids=["embedded", "served"])
@pytest.mark.parametrize(("question", "language", "expected"), CASES)
def test_behaviour(request, store, question, language, expected):
    shop = request.getfixturevalue(store)
    answer = shop.ask(question)
    assert matches(answer, expected), answer
    assert shop.last.language == language


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("authors over 60", {"Mara Velden"}),
        ("books with a price between 10 and 20", {"Salt Harbour", "Night Ferry"}),
        ("books with a price above average", {"Glass Orchard", "Copper Rain"}),
        ('books whose title contains "rain"', {"Copper Rain"}),
        ("What are the different genres?", {"Thriller", "Comedy", "Drama"}),
        ("Which publishers have both thrillers and dramas?", {"Kestrel Press"}),
        ("Mara Velden's cheapest book", {"Salt Harbour"}),
        ("the second cheapest book", {"Salt Harbour"}),
        ("Kestrel Press thrillers", {"Salt Harbour"}),
        ("Which is the cheapest book? Show its genre.", {"Thriller"}),
        ("Does Paolo Dremmi have an email?", False),
        ("Which cities have a population over 900k?", {"Naples", "Vienna"}),
        ("Quali città hanno più di 900mila abitanti?", {"Naples", "Vienna"}),
        ("ciudades con más de 900k habitantes", {"Naples", "Vienna"}),
        ("books with more than 0.4k pages", {"Night Ferry", "Copper Rain"}),
        ("Break down the books by genre", BY_GENRE),
        ("Verteilung der Bücher nach Genre", BY_GENRE),
        ("Suddividi i libri per genere", BY_GENRE),
        ("Desglosa los libros por género", BY_GENRE),
        ("What other books did the author of Night Ferry write?", VELDEN - {"Night Ferry"}),
    ],
)
def test_more_constructions(shop, question, expected):
    answer = shop.ask(question)
    assert matches(answer, expected), answer


@pytest.mark.parametrize(
    "question",
    [
        "What was Tomas Orrin born of?",
        "Who sent invoice 7001?",
        "How many Tomas Orrin?",
        "4k books",
        "Which books by Velden are not?",
    ],
)
def test_no_simpler_question_is_answered(shop, question):
    shop.ask(question)
    assert shop.last.reading is None


def test_a_mended_name_is_said(shop):
    assert shop.ask("Who wrote Coper Rain?") == ["Tomas Orrin"]
    [guess] = shop.last.reading.guesses
    assert (guess.kind, guess.words, guess.taken_as) == ("typo", "Coper Rain", "Copper Rain")


def test_a_row_with_nothing_to_sort_by_comes_last(shop):
    assert shop.ask("authors sorted by email")[-1] == "Paolo Dremmi"


def test_work_does_not_explode_with_length(shop):
    def seconds(links):
        question = "the books of " + "the author of the books of " * links + "Velden"
        start = time.process_time()
        shop.grammar.understand(question, "en")
        return time.process_time() - start

    seconds(0)
    assert seconds(9) < 27 * seconds(3)

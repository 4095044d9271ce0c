import json

import pytest

from .conversing import matches

VELDEN = "Which books did Mara Velden write?"
DEAR = "Which books by Mara Velden cost more than 15?"
BY_PRICE = ["Salt Harbour", "Night Ferry", "Glass Orchard"]
PRICES = {"Salt Harbour|12.5", "Night Ferry|18", "Glass Orchard|30"}


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["Who wrote Copper Rain?", "When was he born?"], {"1982-11-20"}),
        (["What does Copper Rain cost?", "Who wrote it?"], {"Tomas Orrin"}),
        (["Chi ha scritto Copper Rain?", "Dove è nato?"], {"Dublin"}),
        (["¿Quién escribió Copper Rain?", "¿Cuándo nació?"], {"1982-11-20"}),
        (["Who wrote Copper Rain?", "Wo wurde er geboren?"], {"Dublin"}),
        (["How many authors are from Italy?", "and from Austria?"], {"1"}),
        (["Wer hat Copper Rain geschrieben?", "Und Night Ferry?"], {"Mara Velden"}),
        (["Who wrote Copper Rain?", "oops, no, I meant Night Ferry"], {"Mara Velden"}),
        (["Quando è nato Tomas Orrin?", "no, intendevo Paolo Dremmi"], {"1968-01-09"}),
        ([VELDEN, "only the thrillers"], {"Salt Harbour", "Night Ferry"}),
        ([VELDEN, "which of them cost more than 20?"], {"Glass Orchard"}),
        ([VELDEN, "Welches davon ist am billigsten?"], {"Salt Harbour"}),
        ([VELDEN, "how many?"], {"3"}),
        ([VELDEN, "¿cuántos son?"], {"3"}),
        (["How many books did Tomas Orrin write?", "list them"], {"Copper Rain"}),
        ([VELDEN, "sort them by price"], BY_PRICE),
        ([VELDEN, "most expensive first"], BY_PRICE[::-1]),
        ([VELDEN, "sort them by price", "just the top 2"], BY_PRICE[:2]),
        ([VELDEN, "sort them by price", "What does the second one cost?"], {"18"}),
        (["Which books did Tomas Orrin write?", "add the price"], {"Copper Rain|30"}),
        (["Which books did Tomas Orrin write?", "with their genre"], {"Copper Rain|Drama"}),
        (["Who wrote Night Ferry?", "What else did she write?"], {"Salt Harbour", "Glass Orchard"}),
        (
            ["List the publishers", "How many books does each of them have?"],
            {"Kestrel Press|3", "Ombra Editions|2"},
        ),
        (["number of books per genre", "which ones have more than 2?"], {"Thriller|3"}),
        ([VELDEN, "How many cities are there?"], {"3"}),
        ([VELDEN, "Which books by Zebulon are there?", "how many?"], "unsure"),
        ([VELDEN, "Which books by Zebulon are there?", "how many?", "yes"], {"3"}),
        ([VELDEN, "Which books by Zebulon are there?", "How many cities are there?"], {"3"}),
        ([VELDEN, "thanks", "how many?"], {"3"}),
        (["What is the price of that book?"], "no_referent"),
        (["Was ist der Preis dieses Buches?"], "no_referent"),
        (["Qual è il prezzo di quel libro?"], "no_referent"),
        (["¿Cuál es el precio de ese libro?"], "no_referent"),
        (["How many cities are there?", "What is the price of that book?"], "no_referent"),
        (["When was he born?"], "no_referent"),
        (["What is the cheapest book?", "Who wrote that book?"], {"Livia Castane"}),
        ([VELDEN, "how many?", "sort them by price"], BY_PRICE),
        ([VELDEN, "¿Cuántos son?", "Ordénalos por precio"], BY_PRICE),
        ([VELDEN, "Quanti sono?", "Ordinali per prezzo"], BY_PRICE),
        ([VELDEN, "Wie viele?", "Sortiere sie nach Preis"], BY_PRICE),
        ([VELDEN, "sort them by price", "the other way round"], BY_PRICE[::-1]),
        ([VELDEN, "sort them by price", "no, descending"], BY_PRICE[::-1]),
        ([DEAR, "sort them by title", "No, I meant by price"], BY_PRICE[1:]),
        ([DEAR, "sort them by title", "Nein, ich meinte nach Preis"], BY_PRICE[1:]),
        ([DEAR, "sort them by title", "No, intendevo per prezzo"], BY_PRICE[1:]),
        ([DEAR, "sort them by title", "No, quería decir por precio"], BY_PRICE[1:]),
        ([DEAR, "No, I meant 20"], {"Glass Orchard"}),
        ([DEAR, "Nein, ich meinte 20"], {"Glass Orchard"}),
        ([DEAR, "No, intendevo 20"], {"Glass Orchard"}),
        ([DEAR, "No, quería decir 20"], {"Glass Orchard"}),
        ([DEAR, "No, I meant exactly 18"], {"Night Ferry"}),
        ([VELDEN, "only those over 15 euros", "No, I meant 20"], {"Glass Orchard"}),
        ([VELDEN, "What do they cost?", "Sort them in decreasing order", "top 1"], {"30"}),
        ([VELDEN, "sort them by price", "just the top 2", "sort them by title"], BY_PRICE[1::-1]),
        ([VELDEN, "with their price and genre", "remove the genre"], PRICES),
        (["Who wrote Copper Rain?", "and also Night Ferry"], {"Tomas Orrin", "Mara Velden"}),
        (["¿Cuál es el libro más barato?", "¿Cuesta más de 50?"], False),
        (["How many authors are from Italy?", "and in the world?"], {"4"}),
        (["Who wrote Copper Rain?", "and Night Ferry instead?"], {"Mara Velden"}),
        (
            [VELDEN, "add the price", "high to low"],
            ["Glass Orchard|30", "Night Ferry|18", "Salt Harbour|12.5"],
        ),
        ([VELDEN, "Which books by Zebulon are there?", "add the price"], "unsure"),
        (["What does Copper Rain cost?", "And who wrote it?"], {"Tomas Orrin"}),
        (["Was kostet Copper Rain?", "Und wer hat Night Ferry geschrieben?"], {"Mara Velden"}),
        (["¿Cuánto cuesta Copper Rain?", "¿Y quién lo escribió?"], {"Tomas Orrin"}),
        ([DEAR, "Which ones don't?"], {"Salt Harbour"}),
        ([VELDEN, "Without Night Ferry"], {"Salt Harbour", "Glass Orchard"}),
        ([VELDEN, "Ohne Night Ferry"], {"Salt Harbour", "Glass Orchard"}),
        ([VELDEN, "Senza Night Ferry"], {"Salt Harbour", "Glass Orchard"}),
        ([VELDEN, "Sin Night Ferry"], {"Salt Harbour", "Glass Orchard"}),
        (["Who wrote Copper Rain?", "What is the birth date of the author?"], {"1982-11-20"}),
        (
            [
                "What is the average price of the books?",
                "Which books are more expensive than that?",
            ],
            {"Glass Orchard", "Copper Rain"},
        ),
        (["how many?"], "no_parse"),
        (["hello"], "greeting"),
        (["Was kann ich fragen?"], "help"),
    ],
)
def test_follow_up(shop, turns, expected):
    answer = shop.ask(*turns)
    assert matches(answer, expected), answer


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("List her books", set(BY_PRICE)),
        ("Zeige ihre Bücher", set(BY_PRICE)),
        ("Quali sono i suoi libri?", set(BY_PRICE)),
        ("List her thrillers", {"Salt Harbour", "Night Ferry"}),
        ("¿Cuál es su libro más barato?", {"Salt Harbour"}),
        ("What is the price of her cheapest book?", {"12.5"}),
        ("What are the prices of her books?", PRICES),
        ("Was kosten ihre Bücher?", PRICES),
        ("Was ist der Preis ihrer Bücher?", PRICES),
        ("¿Cuál es el precio de sus libros?", PRICES),
        ("List the publishers and their cities", {"Kestrel Press|Dublin", "Ombra Editions|Naples"}),
    ],
)
def test_a_possessive_keeps_its_owner(shop, question, expected):
    answer = shop.ask("Who wrote Night Ferry?", question)
    assert matches(answer, expected), answer


def test_a_row_alone_is_described(shop):
    facts = shop.ask(VELDEN, "sort them by price", "the second one")
    assert shop.last.reading.describes
    assert "title|Night Ferry" in facts


def test_the_context_survives_storage_as_json(shop):
    shop.ask("Which books by Velden cost less than 20?")
    stored = json.loads(json.dumps(shop.last.context))
    again = shop.grammar.understand("how many?", None, stored)
    assert again.reading == shop.grammar.understand("how many?", None, shop.last.context).reading
    assert "20" in again.reading.sparql

"""The best of all is never given where the best of each group is asked for."""

import pytest

from .conversing import matches

BY_VELDEN = {"Salt Harbour|12.5", "Night Ferry|18", "Glass Orchard|30"}


CHEAPEST = {"Kestrel Press|Salt Harbour", "Ombra Editions|Quiet Volcano"}
DEAREST = {"Kestrel Press|Glass Orchard", "Kestrel Press|Copper Rain", "Ombra Editions|Night Ferry"}


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["For each publisher, which is the cheapest book?"], CHEAPEST),
        (
            ["For each publisher, what is the price of the cheapest book?"],
            {"Salt Harbour|Kestrel Press|12.5", "Quiet Volcano|Ombra Editions|9.5"},
        ),
        (["What is the cheapest book of each publisher?"], CHEAPEST),
        (["Show each publisher and its cheapest book"], CHEAPEST),
        (["publishers with their cheapest book"], CHEAPEST),
        (["Für jeden Verlag, welches ist das billigste Buch?"], CHEAPEST),
        (["Qual è il libro più caro di ogni editore?"], DEAREST),
        (["¿Cuál es el libro más caro de cada editorial?"], DEAREST),
        (["List the publishers", "with their cheapest book"], CHEAPEST),
        (["List the publishers", "which is the cheapest book for each of them?"], CHEAPEST),
        (
            ["What is the cheapest book?", "and for each genre?"],
            {"Thriller|Quiet Volcano", "Comedy|Glass Orchard", "Drama|Copper Rain"},
        ),
    ],
)
def test_each_group_has_its_own_best(shop, turns, expected):
    answer = shop.ask(*turns)
    assert matches(answer, expected), answer


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["Who wrote Night Ferry?", "What is her cheapest book?"], {"Salt Harbour"}),
        (["What is the highest price per genre?"], {"Drama|30", "Thriller|18", "Comedy|30"}),
        (["What is the price of each book by the oldest author?"], BY_VELDEN),
        (["Qual è il prezzo di ogni libro dell'autore più vecchio?"], BY_VELDEN),
        (["¿Cuál es el precio de cada libro del autor más viejo?"], BY_VELDEN),
        (
            ["What is the title of each of the two cheapest books?"],
            {"Quiet Volcano", "Salt Harbour"},
        ),
        (
            ["Show the two cheapest books", "what is the price of each of them?"],
            {"Quiet Volcano|9.5", "Salt Harbour|12.5"},
        ),
    ],
)
def test_what_only_sounds_alike_is_answered(shop, turns, expected):
    answer = shop.ask(*turns)
    assert matches(answer, expected), answer

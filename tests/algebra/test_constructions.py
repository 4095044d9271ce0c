"""Each construction, in English, German, Italian and Spanish, on a graph with no lexicon."""

from datetime import date

import pytest

from tests.grammar.conversing import matches

LANGUAGES = ("en", "de", "it", "es")
ADAS_AGE = date.today().year - 1960 - (date.today().month < 5)
CONSTRUCTIONS = {
    "a ratio": (
        {"Tornova"},
        "Which product has the highest price per weight?",
        "Welches Produkt hat den höchsten Preis pro Gewicht?",
        "Quale prodotto ha il prezzo diviso per il peso più alto?",
        "¿Qué producto tiene el mayor precio por peso?",
    ),
    "a rate for each of a thing's parts": (
        {"300"},
        "What is the budget per employee of Northworks?",
        "Was ist das Budget pro Mitarbeiter von Northworks?",
        "Qual è il budget per dipendente di Northworks?",
        "¿Cuál es el presupuesto por empleado de Northworks?",
    ),
    "a difference of two properties": (
        {"20"},
        "What is the price minus the tax of Martron?",
        "Was ist die Differenz zwischen dem Preis und der Steuer von Martron?",
        "Qual è la differenza tra il prezzo e la tassa di Martron?",
        "¿Cuál es la diferencia entre el precio y el impuesto de Martron?",
    ),
    "a sum of properties": (
        {"Tornova"},
        "Which product has the highest sum of price and tax?",
        "Welches Produkt hat die höchste Summe aus Preis und Steuer?",
        "Quale prodotto ha la somma di prezzo e tassa più alta?",
        "¿Qué producto tiene la mayor suma de precio e impuesto?",
    ),
    "a product": (
        {"300"},
        "What is the price times the weight of Martron?",
        "Was ist der Preis mal das Gewicht von Martron?",
        "Qual è il prezzo moltiplicato per il peso di Martron?",
        "¿Cuál es el precio multiplicado por el peso de Martron?",
    ),
    "a quantity that follows from others": (
        {"Arvel"},
        "Which country has the highest population density?",
        "Welches Land hat die höchste Bevölkerungsdichte?",
        "Quale paese ha la densità di popolazione più alta?",
        "¿Qué país tiene la mayor densidad de población?",
    ),
    "a difference between two things": (
        {"30"},
        "What is the difference between the price of Veldex and the price of Tornova?",
        "Was ist der Unterschied im Preis zwischen Veldex und Tornova?",
        "Qual è la differenza di prezzo tra Veldex e Tornova?",
        "¿Cuál es la diferencia de precio entre Veldex y Tornova?",
    ),
    "how many more": (
        {"2"},
        "How many more employees does Northworks have than Southworks?",
        "Wie viele Mitarbeiter hat Northworks mehr als Southworks?",
        "Quanti dipendenti in più ha Northworks rispetto a Southworks?",
        "¿Cuántos empleados más tiene Northworks que Southworks?",
    ),
    "how much more": (
        {"8"},
        "How much heavier is Martron than Veldex?",
        "Wie viel schwerer ist Martron als Veldex?",
        "Quanto è più pesante Martron di Veldex?",
        "¿Cuánto más pesado es Martron que Veldex?",
    ),
    "a percentage": (
        {"75"},
        "What percentage of the products are teal?",
        "Wie viel Prozent der Produkte kosten mehr als 15?",
        "Quale percentuale dei prodotti costa più di 15?",
        "¿Qué porcentaje de los productos cuesta más de 15?",
    ),
    "a share of a total": (
        {"50"},
        "What is the share of the products of Kestrel in the total price of the products?",
        "Was ist der Anteil der Produkte von Kestrel am gesamten Preis der Produkte?",
        "Qual è la quota dei prodotti di Kestrel sul prezzo totale dei prodotti?",
        "¿Cuál es la proporción de los productos de Kestrel en el precio total de los productos?",
    ),
    "a change over time": (
        {"50"},
        "By how much did the revenue of Kestrel change between 2020 and 2021?",
        "Um wie viel stieg der Umsatz von Kestrel von 2020 auf 2021?",
        "Di quanto è cambiato il fatturato di Kestrel tra il 2020 e il 2021?",
        "¿Cuánto cambió la facturación de Kestrel entre 2020 y 2021?",
    ),
    "the best of each group": (
        {"Kestrel|Veldex", "Ombra|Silnova"},
        "What is the cheapest product of each supplier?",
        "Für jeden Lieferanten, welches ist das billigste Produkt?",
        "Qual è il prodotto più economico di ogni fornitore?",
        "¿Cuál es el producto más barato de cada proveedor?",
    ),
    "the top two of each group": (
        {"teal|Tornova", "teal|Martron", "mauve|Silnova"},
        "Show the two most expensive products per color",
        "Zeige die zwei teuersten Produkte pro Farbe",
        "Mostra i due prodotti più cari per ogni colore",
        "Muestra los dos productos más caros por cada color",
    ),
    "several keys": (
        {"teal|Kestrel|2", "teal|Ombra|1", "mauve|Ombra|1"},
        "How many products per color and supplier?",
        "Wie viele Produkte gibt es pro Farbe und Lieferant?",
        "Quanti prodotti ci sono per colore e fornitore?",
        "¿Cuántos productos hay por color y proveedor?",
    ),
    "a group with none": (
        {"Northworks|3", "Southworks|1", "Westworks|0"},
        "How many employees does each department have?",
        "Wie viele Mitarbeiter hat jede Abteilung?",
        "Quanti dipendenti ha ogni reparto?",
        "¿Cuántos empleados tiene cada departamento?",
    ),
    "the average of counts": (
        {"2"},
        "What is the average number of products per supplier?",
        "Was ist die durchschnittliche Anzahl an Produkten pro Lieferant?",
        "Qual è la media del numero di prodotti per fornitore?",
        "¿Cuál es el promedio del número de productos por proveedor?",
    ),
    "the most common": (
        {"teal"},
        "What is the most common color of the products?",
        "Was ist die häufigste Farbe der Produkte?",
        "Qual è il colore più comune dei prodotti?",
        "¿Cuál es el color más común de los productos?",
    ),
    "a whole's total": (
        {"800"},
        "What is the population of Borea?",
        "Wie viele Einwohner hat Borea?",
        "Qual è la popolazione di Borea?",
        "¿Cuál es la población de Borea?",
    ),
    "the largest whole": (
        {"Borea"},
        "What is the largest continent?",
        "Was ist der größte Kontinent?",
        "Qual è il continente più grande?",
        "¿Cuál es el continente más grande?",
    ),
    "the first of two": (
        {"Bo Larch"},
        "Who was born first, Bo Larch or Cy Marlow?",
        "Wer wurde zuerst geboren, Bo Larch oder Cy Marlow?",
        "Chi è nato per primo, Bo Larch o Cy Marlow?",
        "¿Quién nació primero, Bo Larch o Cy Marlow?",
    ),
    "the same": (
        True,
        "Do Veldex and Martron have the same color?",
        "Haben Veldex und Martron die gleiche Farbe?",
        "Veldex e Martron hanno lo stesso colore?",
        "¿Veldex y Martron tienen el mismo color?",
    ),
    "not the same": (
        False,
        "Were Ada Quill and Cy Marlow born in the same year?",
        "Wurden Ada Quill und Cy Marlow im selben Jahr geboren?",
        "Ada Quill e Cy Marlow sono nati nello stesso anno?",
        "¿Ada Quill y Cy Marlow nacieron en el mismo año?",
    ),
    "in common": (
        {"type|Product", "color|teal", "supplier|Kestrel"},
        "What do Veldex and Tornova have in common?",
        "Was haben Veldex und Tornova gemeinsam?",
        "Che cosa hanno in comune Veldex e Tornova?",
        "¿Qué tienen en común Veldex y Tornova?",
    ),
    "two properties": (
        {"Veldex"},
        "Which products have a higher tax than price?",
        "Welche Produkte haben eine höhere Steuer als Preis?",
        "Quali prodotti hanno una tassa superiore al loro prezzo?",
        "¿Qué productos tienen un impuesto mayor que su precio?",
    ),
    "two properties in different units": (
        {"Veldex"},
        "Which products are wider than they are tall?",
        "Welche Produkte sind breiter als hoch?",
        "Quali prodotti sono più larghi che alti?",
        "¿Qué productos son más anchos que altos?",
    ),
    "a thing's own relative, in time": (
        {"Bo Larch"},
        "Which employees were hired before their manager?",
        "Welche Mitarbeiter wurden vor ihrem Vorgesetzten eingestellt?",
        "Quali dipendenti sono stati assunti prima del loro capo?",
        "¿Qué empleados fueron contratados antes que su jefe?",
    ),
    "a thing's own relative, in amount": (
        {"Cy Marlow"},
        "Who earns more than their manager?",
        "Wer verdient mehr als sein Vorgesetzter?",
        "Chi guadagna più del suo capo?",
        "¿Quién gana más que su jefe?",
    ),
    "the same as a relative": (
        {"Bo Larch"},
        "Which employees are in the same department as their manager?",
        "Welche Mitarbeiter sind in derselben Abteilung wie ihr Vorgesetzter?",
        "Quali dipendenti sono nello stesso reparto del loro capo?",
        "¿Qué empleados están en el mismo departamento que su jefe?",
    ),
    "two counts": (
        True,
        "Does Northworks have more employees than Southworks?",
        "Hat Northworks mehr Mitarbeiter als Southworks?",
        "Northworks ha più dipendenti di Southworks?",
        "¿Northworks tiene más empleados que Southworks?",
    ),
    "all": (
        {"Ilse Brandt"},
        "Which customers bought all the products?",
        "Welche Kunden haben alle Produkte gekauft?",
        "Quali clienti hanno comprato tutti i prodotti?",
        "¿Qué clientes compraron todos los productos?",
    ),
    "only": (
        {"Kim Oakley"},
        "Which customers bought only products of Ombra?",
        "Welche Kunden kaufen nur Produkte von Ombra?",
        "Quali clienti hanno comprato solo prodotti di Ombra?",
        "¿Qué clientes compraron solo productos de Ombra?",
    ),
    "whether all": (
        False,
        "Do all products cost more than 15?",
        "Kosten alle Produkte mehr als 15?",
        "Tutti i prodotti costano più di 15?",
        "¿Todos los productos cuestan más de 15?",
    ),
    "more than some": (
        {"Tornova", "Martron"},
        "Which products have a price higher than some product of Ombra?",
        "Welche Produkte haben einen Preis höher als manche Produkte von Ombra?",
        "Quali prodotti hanno un prezzo superiore a qualche prodotto di Ombra?",
        "¿Qué productos tienen un precio mayor que algún producto de Ombra?",
    ),
    "per year": (
        ["2005|1", "2010|1", "2019|2"],
        "How many employees were hired each year?",
        "Wie viele Mitarbeiter wurden pro Jahr eingestellt?",
        "Quanti dipendenti sono stati assunti ogni anno?",
        "¿Cuántos empleados fueron contratados cada año?",
    ),
    "per month": (
        ["2023-02|1", "2024-02|2"],
        "How many shipments are there per month of the start date?",
        "Wie viele Sendungen begannen pro Monat?",
        "Quante spedizioni sono iniziate ogni mese?",
        "¿Cuántos envíos empezaron cada mes?",
    ),
    "the decade with the most": (
        {"1970"},
        "In which decade were the most employees born?",
        "In welchem Jahrzehnt wurden die meisten Mitarbeiter geboren?",
        "In quale decennio sono nati più dipendenti?",
        "¿En qué década nacieron más empleados?",
    ),
    "a month of any year": (
        {"Bo Larch", "Di Fenwick"},
        "Which employees were born in March?",
        "Welche Mitarbeiter wurden im März geboren?",
        "Quali dipendenti sono nati a marzo?",
        "¿Qué empleados nacieron en marzo?",
    ),
    "age": (
        {str(ADAS_AGE)},
        "How old is Ada Quill?",
        "Wie alt ist Ada Quill?",
        "Quanti anni ha Ada Quill?",
        "¿Cuál es la edad de Ada Quill?",
    ),
    "an age that is passed": (
        {"Ada Quill"},
        f"Which employees are older than {ADAS_AGE - 1}?",
        f"Welche Mitarbeiter sind älter als {ADAS_AGE - 1}?",
        f"Quali dipendenti hanno un'età superiore a {ADAS_AGE - 1}?",
        f"¿Qué empleados tienen una edad superior a {ADAS_AGE - 1}?",
    ),
    "the time between two dates": (
        {"4"},
        "How many days are there between the start date and the end date of Parcel Bravo?",
        "Wie viele Tage liegen zwischen dem Startdatum und dem Enddatum von Parcel Bravo?",
        "Quanti giorni ci sono tra la data di inizio e la data di fine di Parcel Bravo?",
        "¿Cuántos días hay entre la fecha de inicio y la fecha de fin de Parcel Bravo?",
    ),
    "all levels": (
        {"Bo Larch", "Cy Marlow", "Di Fenwick"},
        "Who reports to Ada Quill, directly or indirectly?",
        "Wer berichtet direkt oder indirekt an Ada Quill?",
        "Chi dipende direttamente o indirettamente da Ada Quill?",
        "¿Quién depende directa o indirectamente de Ada Quill?",
    ),
    "direct links": (
        {"Cy Marlow"},
        "Who is the direct manager of Di Fenwick?",
        "Wer ist der direkte Vorgesetzte von Di Fenwick?",
        "Chi è il capo diretto di Di Fenwick?",
        "¿Quién es el jefe directo de Di Fenwick?",
    ),
    "a condition and a value on one node": (
        {"150"},
        "What was the revenue of Kestrel in 2021?",
        "Wie hoch war der Umsatz von Kestrel im Jahr 2021?",
        "Qual era il fatturato di Kestrel nel 2021?",
        "¿Cuál fue la facturación de Kestrel en 2021?",
    ),
    "a condition and a ranking on one node": (
        {"Ombra"},
        "Which supplier had the highest revenue in 2020?",
        "Welcher Lieferant hatte 2020 den höchsten Umsatz?",
        "Quale fornitore aveva il fatturato più alto nel 2020?",
        "¿Qué proveedor tuvo la mayor facturación en 2020?",
    ),
    "a unit in the question": (
        {"Corvia"},
        "Which countries have a temperature above 60 degrees Fahrenheit?",
        "Welche Länder haben eine Temperatur über 60 Grad Fahrenheit?",
        "Quali paesi hanno una temperatura superiore a 60 gradi Fahrenheit?",
        "¿Qué países tienen una temperatura superior a 60 grados Fahrenheit?",
    ),
    "a unit in the answer": (
        {"500"},
        "What is the weight of Tornova in grams?",
        "Was ist das Gewicht von Tornova in Gramm?",
        "Qual è il peso di Tornova in grammi?",
        "¿Cuál es el peso de Tornova en gramos?",
    ),
}
CASES = [
    pytest.param(question, language, expected, id=f"{name}-{language}")
    for name, (expected, *questions) in CONSTRUCTIONS.items()
    for language, question in zip(LANGUAGES, questions, strict=True)
]


@pytest.mark.parametrize(("question", "language", "expected"), CASES)
def test_it_is_answered_and_so_is_its_wording(firm, question, language, expected):
    answer = firm.ask(question)
    assert matches(answer, expected), answer
    understood = firm.grammar.paraphrase(firm.last.reading.meaning, language)
    answer = firm.ask(understood)
    assert matches(answer, expected), (understood, answer)


BY_COLOR = "How many products per color and supplier?"
PER_YEAR = "How many employees were hired each year?"
CHEAPEST = "What is the cheapest product of each supplier?"
FOLLOW_UPS = [
    ([BY_COLOR, "which has the most?"], {"teal|Kestrel|2"}),
    ([BY_COLOR, "only those with more than 1"], {"teal|Kestrel|2"}),
    ([BY_COLOR, "nur die von Ombra"], {"teal|Ombra|1", "mauve|Ombra|1"}),
    (
        ["How many products per color?", "also per supplier"],
        {"teal|Kestrel|2", "teal|Ombra|1", "mauve|Ombra|1"},
    ),
    (["How many products per color?", "e per fornitore?"], {"Kestrel|2", "Ombra|2"}),
    ([PER_YEAR, "only in Northworks"], ["2005|1", "2010|1", "2019|1"]),
    ([PER_YEAR, "¿cuál tiene más?"], {"2019|2"}),
    ([CHEAPEST, "and the most expensive?"], {"Kestrel|Tornova", "Ombra|Martron"}),
    ([CHEAPEST, "und pro Farbe?"], {"teal|Veldex", "mauve|Silnova"}),
    (["What is the cheapest product?", "and for each color?"], {"teal|Veldex", "mauve|Silnova"}),
    (["List the suppliers", "with their cheapest product"], {"Kestrel|Veldex", "Ombra|Silnova"}),
    (["What percentage of the products cost more than 15?", "and more than 35?"], {"25"}),
    (
        ["What percentage of the products cost more than 15?", "per supplier"],
        {"Kestrel|50", "Ombra|100"},
    ),
    (["What percentage of the products cost more than 35?", "list them"], {"Tornova"}),
    (["What is the price minus the tax of Martron?", "¿y de Tornova?"], {"15"}),
    (["Which product has the highest price per weight?", "and the lowest?"], {"Martron"}),
    (["How much heavier is Martron than Veldex?", "and Silnova?"], {"2"}),
    (["Do Veldex and Martron have the same color?", "e Silnova?"], False),
    (["Which customers bought all the products of Kestrel?", "how many?"], {"1"}),
    (["Who reports to Ada Quill?", "and indirectly?"], {"Cy Marlow", "Di Fenwick"}),
    (["Who reports to Bo Larch, directly or indirectly?", "nur direkt"], {"Cy Marlow"}),
    (["Who earns more than their manager?", "what is their salary?"], {"Cy Marlow|70"}),
    (["What was the revenue of Kestrel in 2021?", "and in 2020?"], {"100"}),
    (["What was the revenue of Kestrel in 2021?", "und Ombra?"], {"90"}),
    (["What is the population of Borea?", "and Austra?"], {"700"}),
    (["What is the weight of Tornova?", "and in grams?"], {"500"}),
    (
        [
            "How many days are there between the start date and the end date of Parcel Bravo?",
            "and Parcel Alfa?",
        ],
        {"3"},
    ),
]


@pytest.mark.parametrize(
    ("turns", "expected"), FOLLOW_UPS, ids=lambda it: " ".join(it) if isinstance(it, list) else ""
)
def test_it_takes_a_follow_up(firm, turns, expected):
    answer = firm.ask(*turns)
    assert matches(answer, expected), answer


@pytest.mark.parametrize(
    "question",
    [
        "Which products have a higher price than discount?",
        "Which products have a weight of more than 3 metres?",
        "What is the price of Veldex in dollars?",
        "What is the budget per kilometre of Northworks?",
        "Which products have a higher weight than width?",
    ],
)
def test_units_that_cannot_be_reconciled_get_no_answer(firm, question):
    firm.ask(question)
    assert firm.last.reading is None

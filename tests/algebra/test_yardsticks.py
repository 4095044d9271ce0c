"""Figures held against a group, a multiple, the whole or an earlier time, in four languages."""

import pytest

from tests.grammar.conversing import matches

LANGUAGES = ("en", "de", "it", "es")
FORMS = {
    "the average of one's own group": (
        {"Ada Quill"},
        "Which employees earn more than the average salary in their department?",
        "Welche Mitarbeiter verdienen mehr als der Durchschnitt ihrer Abteilung?",
        "Quali dipendenti guadagnano più della media del loro reparto?",
        "¿Qué empleados ganan más que el promedio de su departamento?",
    ),
    "a multiple": (
        {"Tornova", "Martron"},
        "Which products cost more than twice as much as Veldex?",
        "Welche Produkte kosten mehr als doppelt so viel wie Veldex?",
        "Quali prodotti costano più del doppio di Veldex?",
        "¿Qué productos cuestan más del doble que Veldex?",
    ),
    "a multiple of one's own": (
        {"Martron"},
        "Which products cost more than 2 times their tax?",
        "Welche Produkte kosten mehr als das Doppelte ihrer Steuer?",
        "Quali prodotti costano più del doppio della loro tassa?",
        "¿Qué productos cuestan más del doble de su impuesto?",
    ),
    "by a percentage": (
        {"Tornova"},
        "Which products are at least 60 percent more expensive than Silnova?",
        "Welche Produkte sind mindestens 60 Prozent teurer als Silnova?",
        "Quali prodotti sono almeno il 60 per cento più cari di Silnova?",
        "¿Qué productos son al menos un 60 por ciento más caros que Silnova?",
    ),
    "each one's share": (
        {"Northworks|75", "Southworks|25", "Westworks|0"},
        "What percentage of the employees does each department have?",
        "Welchen Anteil der Mitarbeiter hat jede Abteilung?",
        "Quale percentuale dei dipendenti ha ogni reparto?",
        "¿Qué porcentaje de los empleados tiene cada departamento?",
    ),
    "the winner and its figure": (
        {"Northworks|3"},
        "Which department has the most employees, and how many?",
        "Welche Abteilung hat die meisten Mitarbeiter, und wie viele?",
        "Quale reparto ha più dipendenti, e quanti?",
        "¿Qué departamento tiene más empleados, y cuántos?",
    ),
    "both ends": (
        {"Veldex", "Tornova"},
        "What are the cheapest and the most expensive product?",
        "Was ist das billigste und das teuerste Produkt?",
        "Qual è il prodotto più economico e il più caro?",
        "¿Cuál es el producto más barato y el más caro?",
    ),
    "a range": (
        {"10|40"},
        "What is the range of the prices of the products?",
        "Was ist die Spanne der Preise der Produkte?",
        "Qual è l'intervallo dei prezzi dei prodotti?",
        "¿Cuál es el rango de precios de los productos?",
    ),
    "a spread": (
        {"50"},
        "What is the difference between the highest and the lowest salary?",
        "Was ist der Unterschied zwischen dem höchsten und dem niedrigsten Gehalt?",
        "Qual è la differenza tra lo stipendio massimo e minimo?",
        "¿Cuál es la diferencia entre el salario máximo y el mínimo?",
    ),
    "higher than before": (
        {"Kestrel"},
        "Which suppliers had a higher revenue in 2021 than in 2020?",
        "Welche Lieferanten hatten 2021 einen höheren Umsatz als 2020?",
        "Quali fornitori hanno un fatturato più alto nel 2021 che nel 2020?",
        "¿Qué proveedores tienen una mayor facturación en 2021 que en 2020?",
    ),
    "the greatest change": (
        {"Kestrel"},
        "Which supplier had the highest increase in revenue between 2020 and 2021?",
        "Welcher Lieferant hatte den größten Anstieg des Umsatzes zwischen 2020 und 2021?",
        "Quale fornitore ha il maggior aumento del fatturato tra il 2020 e il 2021?",
        "¿Qué proveedor tuvo el mayor aumento de la facturación entre 2020 y 2021?",
    ),
    "a peak": (
        {"2020"},
        "In which year was the revenue of Ombra highest?",
        "In welchem Jahr war der Umsatz von Ombra am höchsten?",
        "In quale anno il fatturato di Ombra è stato più alto?",
        "¿En qué año fue más alta la facturación de Ombra?",
    ),
    "how long": (
        {"4"},
        "How long did Parcel Bravo take?",
        "Wie lange dauerte Parcel Bravo?",
        "Quanto tempo è durato Parcel Bravo?",
        "¿Cuánto tiempo duró Parcel Bravo?",
    ),
    "lasting": (
        {"Parcel Delta"},
        "Which shipments lasted more than 5 days?",
        "Welche Sendungen dauerten mehr als 5 Tage?",
        "Quali spedizioni sono durate più di 5 giorni?",
        "¿Qué envíos duraron más de 5 días?",
    ),
    "more here than there": (
        False,
        "Are there more employees in Southworks than in Northworks?",
        "Gibt es in Southworks mehr Mitarbeiter als in Northworks?",
        "Ci sono più dipendenti in Southworks che in Northworks?",
        "¿Hay más empleados en Southworks que en Northworks?",
    ),
    "the same in two respects": (
        {"Tornova"},
        "Which products have the same color and supplier as Veldex?",
        "Welche Produkte haben die gleiche Farbe und den gleichen Lieferanten wie Veldex?",
        "Quali prodotti hanno lo stesso colore e fornitore di Veldex?",
        "¿Qué productos tienen el mismo color y proveedor que Veldex?",
    ),
    "neither": (
        {"Kim Oakley"},
        "Which customers bought neither Veldex nor Martron?",
        "Welche Kunden kaufen weder Veldex noch Martron?",
        "Quali clienti non comprano né Veldex né Martron?",
        "¿Qué clientes no compran ni Veldex ni Martron?",
    ),
    "one but not the other": (
        {"Jon Prester"},
        "Which customers bought Veldex but not Tornova?",
        "Welche Kunden kaufen Veldex, aber nicht Tornova?",
        "Quali clienti comprano Veldex ma non Tornova?",
        "¿Qué clientes compran Veldex pero no Tornova?",
    ),
    "dimensions": (
        {"30|200|10"},
        "What are the dimensions of Veldex?",
        "Was sind die Abmessungen von Veldex?",
        "Quali sono le dimensioni di Veldex?",
        "¿Cuáles son las dimensiones de Veldex?",
    ),
}
CASES = [
    pytest.param(question, expected, id=f"{name}-{language}")
    for name, (expected, *questions) in FORMS.items()
    for language, question in zip(LANGUAGES, questions, strict=True)
]
MORE = [
    ("Which departments have employees born in both 1960 and 1975?", {"Northworks"}),
    ("What is the average temperature in Fahrenheit?", {"62"}),
    ("What is the average temperature multiplied by 1.5?", {"25"}),
    ("Which products of Kestrel were bought by all customers?", set()),
    ("What is the total of price and tax of Martron?", {"40"}),
    ("What percentage of products of each supplier are teal?", {"Kestrel|100", "Ombra|50"}),
    ("Which supplier has the highest percentage of teal products?", {"Kestrel"}),
    ("Which continent has the highest population density?", {"Borea"}),
    ("Which employees were hired in the same year as Cy Marlow?", {"Di Fenwick"}),
    ("By what percentage did the revenue of Ombra fall between 2020 and 2021?", {"-25"}),
    ("What percentage of the population of Borea does Arvel have?", {"62.5"}),
    ("Which countries have more than twice the population of Belmor?", {"Corvia"}),
    ("Which countries are larger than the average of their continent?", {"Belmor"}),
    ("Which country has the highest population per square kilometre?", {"Arvel"}),
    ("What is the area of Corvia in hectares?", {"10000"}),
    ("Which countries are larger than 25 square miles?", {"Corvia"}),
    ("Which products have a height of more than twice their width?", {"Martron"}),
    ("What is the percentage of products per color?", {"teal|75", "mauve|25"}),
    ("Which products cost more than twice the price of Veldex?", {"Tornova", "Martron"}),
    ("Which colors are shared by products of Kestrel and Ombra?", {"teal"}),
    ("What are the different colors, and how many products have each?", {"teal|3", "mauve|1"}),
    ("List the products from light to heavy", ["Tornova", "Veldex", "Silnova", "Martron"]),
    ("Which product is the heaviest and how much does it weigh?", {"Martron|10"}),
    ("Which shipment took the longest?", {"Parcel Delta"}),
    ("Which products are at least 50 percent cheaper than Tornova?", {"Veldex", "Silnova"}),
    ("Which products are at most half as heavy as Silnova?", {"Veldex", "Tornova"}),
    ("Show the suppliers whose revenue fell between 2020 and 2021", {"Ombra"}),
    ("How many products does a supplier have on average?", {"2"}),
    (
        "What are the lightest and heaviest products per color?",
        {"teal|Tornova", "teal|Martron", "mauve|Silnova"},
    ),
]


@pytest.mark.parametrize(("question", "expected"), CASES + MORE)
def test_it_is_answered_and_worded(firm, question, expected):
    answer = firm.ask(question)
    assert matches(answer, expected), answer
    assert firm.grammar.paraphrase(firm.last.reading.meaning, firm.last.language).endswith("?")

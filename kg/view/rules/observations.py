"""Observations of a Data Cube or of sensors: named measures, and dimensions with classes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from ...rdf.terms import RDF_TYPE, Literal
from ...rdf.triple_table import Numbers, distinct
from ..definitions import Hop, Route, Routes, along, backwards, having, joined
from ..draft import MOSTLY, Draft
from ..view import Shortcut
from ..vocabulary import own_words, short_name, vocabularies, words_for
from ..walking import merged
from .events import is_dependent
from .quantities import name_unit
from .statements import called
from .values import compounds

_CUBE, _SENSORS, _CODES = "Data Cube", "SOSA", "code lists"
_QB = "http://purl.org/linked-data/cube#"
_MOST_MEASURES = 60
_BRACKETED = re.compile(r"\s*\(.*?\)|,.*| [-–] .*")


def cubes(draft: Draft) -> None:
    in_dataset = _QB + "dataSet"
    observations = distinct(draft.pairs(in_dataset).starts)
    if not len(observations):
        observations = draft.instances(_QB + "Observation")
    if not len(observations):
        return
    if draft.share(observations, RDF_TYPE) < MOSTLY:
        draft.derive_class(own_words("observation"), (along(in_dataset),), None, _CUBE)
    _inherit(draft, observations, draft.routes(in_dataset))
    _inherit(draft, observations, backwards(draft.routes(_QB + "observation")))
    components = [p for p in draft.shown_properties() if draft.share(observations, p)]
    measures = _measures(draft, components)
    dimensions = [p for p in components if p not in measures]
    constant = [p for p in dimensions if len(distinct(draft.pairs(p).ends)) == 1]
    constant = [p for p in constant if p not in draft.view.as_stored]
    _levels(draft)
    varying = [p for p in dimensions if p not in constant]
    if in_dataset in varying and _only_repeats(draft, in_dataset, varying):
        # One dataset for each year says no more than the year does.
        draft.view.redundant.add(varying.pop(varying.index(in_dataset)))
    for dimension in varying:
        _class_of_values(draft, dimension)
    indicators = [p for p in dimensions if p == in_dataset or _is_indicator(draft, p)]
    for measure in measures:
        # Where each dataset has its own measure, the dataset says what that measures.
        datasets = draft.pairs(in_dataset)
        others = merged(datasets.from_(draft.pairs(it).starts) for it in measures if it != measure)
        is_alone = not np.isin(datasets.from_(draft.pairs(measure).starts).ends, others.ends).any()
        is_told = is_alone or _is_bare(draft, measure)
        named = _named_measures(draft, measure, indicators if is_told else [], _CUBE, is_alone)
        for iri in [measure, *named]:
            _add_measure(draft, iri, varying)
            # Figures in several units, or of several indicators, do not add up.
            is_mixed = any(_is_kind_of_figure(draft, p) for p in draft.view.measures[iri])
            if not (_is_rate(draft, iri) or is_mixed or (named and iri == measure)):
                draft.view.additive.add(iri)
        draft.view.redundant.update([measure] * bool(named))
        # What all observations are about, such as one town, has the figures as its own.
        for dimension in sorted({*constant} - _typed(draft, "attribute")) if not named else ():
            if dimension != in_dataset and not draft.literal_share(draft.pairs(dimension).ends):
                draft.view.shortcuts.append(
                    Shortcut(measure, ((dimension, True), (measure, False)))
                )
    draft.view.redundant.update(constant)
    draft.note(_CUBE, *measures)


def sensor_readings(draft: Draft) -> None:
    observed = draft.known.iris("sosa:observedProperty")
    routes = [
        route
        for path in vocabularies()["sosa"].table("roles")["result"].split()
        for route in draft.passable(draft.path(vocabularies()["sosa"], path))
    ]
    measure = draft.derive(own_words("reading"), tuple(routes), _SENSORS)
    if measure is None:
        return
    for result in draft.known.iris("sosa:hasSimpleResult", "sosa:hasResult"):
        draft.replace(result)
    observations = distinct(draft.pairs(measure).starts)
    dimensions = [p for p in draft.shown_properties() if draft.share(observations, p) > 0.5]
    named = _named_measures(draft, measure, observed, _SENSORS)
    draft.view.redundant.update([measure] * bool(named))
    for iri in named:
        draft.name(iri, compounds(draft.labels(iri), own_words("single_reading")), first=False)
    for iri in [measure, *named]:
        results = draft.walker.pairs(map(along, draft.known.iris("sosa:hasResult")))
        name_unit(draft, iri, results.from_(draft.pairs(iri).starts).ends)
        _add_measure(draft, iri, [p for p in dimensions if p != measure])
        _parallel(draft, iri)


def time_series(draft: Draft) -> None:
    """Nodes that each belong to one thing, and hold a time and figures, are observations of it."""
    times = {word.value.lower() for word in own_words("time")}
    for prop in draft.link_properties():
        pairs = draft.pairs(prop)
        if len(distinct(pairs.ends)) < pairs.size or len(distinct(pairs.starts)) == pairs.size:
            continue
        if draft.share(pairs.ends, *draft.label_properties) or not is_dependent(draft, pairs):
            continue
        own = [p for p in draft.properties_of(pairs.ends) if draft.view.is_shown(p)]
        dated = [p for p in own if draft.english(p) in times]
        figures = [p for p in own if p not in dated and _holds_numbers(draft, p)]
        for figure in figures if len(dated) == 1 else ():
            draft.view.measures.setdefault(figure, dated)
            draft.note("time series", figure)


def _holds_numbers(draft: Draft, prop: str) -> bool:
    samples = draft.profile.samples.get(prop, ())
    return bool(samples) and all(re.fullmatch(r"[-+\d.eE]+", sample.value) for sample in samples)


def _add_measure(draft: Draft, measure: str, dimensions: list[str]) -> None:
    observations = distinct(draft.pairs(measure).starts)
    values = {prop: distinct(draft.pairs(prop).from_(observations).ends) for prop in dimensions}
    # One value of a dimension may still be asked for, if it is a time.
    draft.view.measures[measure] = [
        prop
        for prop, found in values.items()
        if len(found) > 1 or (len(found) and draft.literal_share(found))
    ]


def _parallel(draft: Draft, measure: str) -> None:
    """For one quantity, a place mostly has one sensor on one platform."""
    observations = distinct(draft.pairs(measure).starts)
    links = {p: draft.pairs(p).from_(observations) for p in draft.view.measures[measure]}
    links = {p: pairs for p, pairs in links.items() if not draft.literal_share(pairs.ends)}
    for first, second in combinations(links, 2):
        together = links[first].turned().then(links[second])
        if together.size == len(distinct(together.starts)) == len(distinct(together.ends)):
            alike = draft.view.parallel.setdefault(measure, [first])
            alike += [second] * (first in alike and second not in alike)


def _is_rate(draft: Draft, measure: str) -> bool:
    names = {word.value.lower() for word in own_words("rate")} | {"%"}
    texts = (label.value.lower() for label in draft.labels(measure))
    return any(word in names for text in texts for word in re.findall(r"\w+|%", text))


def _only_repeats(draft: Draft, dimension: str, dimensions: list[str]) -> bool:
    values = draft.pairs(dimension).turned()
    count = len(distinct(values.starts))
    together = (values.then(draft.pairs(other)) for other in dimensions if other != dimension)
    return any(pairs.size == count == len(distinct(pairs.ends)) for pairs in together)


def _typed(draft: Draft, *kinds: str) -> set[str]:
    """The components of a kind, by their class or their place in a structure definition."""
    found = {iri for kind in kinds for _, iri in draft.statements(_QB + kind)}
    classes = [f"{_QB}{kind.capitalize()}Property" for kind in kinds]
    for table in (draft.table, draft.ontology):
        subjects, objects = table.of(RDF_TYPE)
        numbers = [number for iri in classes if (number := table.number(iri)) is not None]
        found.update(table.iris.get(n, "") for n in subjects[np.isin(objects, numbers)].tolist())
    return found


def _measures(draft: Draft, components: list[str]) -> list[str]:
    declared = _typed(draft, "measure") | {*draft.known.with_role("measure")}
    if found := [prop for prop in components if prop in declared]:
        return found
    others = _typed(draft, "dimension", "attribute")
    return [
        prop
        for prop in components
        if prop not in others
        and draft.literal_share(ends := draft.pairs(prop).ends) > MOSTLY
        and len(distinct(ends)) > min(30, len(ends) / 2)
    ]


def _inherit(draft: Draft, observations: Numbers, to_holder: Routes) -> None:
    """A dimension that is attached to a dataset or a slice holds for its observations."""
    holders = distinct(draft.walker.pairs(to_holder).ends)
    if not len(holders):
        return
    components = _typed(draft, "dimension", "attribute") | {*draft.known.with_role("dimension")}
    components.update(draft.view.idioms.get("years as IRIs", ()))
    for prop in draft.shown_properties():
        if prop not in components or not draft.share(holders, prop):
            continue
        view, iri = draft.view, prop
        # Stores are slow on a union, so observations that never state it get a property apart.
        is_new = not draft.share(observations, prop)
        if is_new:
            draft.name(iri := draft.new_iri(draft.labels(prop)), draft.labels(prop))
        inherited = draft.walker.pairs(to_holder).then(draft.pairs(prop))
        draft.extend(iri, joined(to_holder, draft.routes(prop)), inherited, _CUBE, is_new=is_new)
        if stored := view.as_stored.get(prop):
            view.as_stored[iri] = view.as_stored.get(iri, ()) + joined(to_holder, stored)
        if prop in view.years:
            view.years[iri] = view.years[prop]


def _levels(draft: Draft) -> None:
    """A level of a hierarchy is a class, and a property of the members of the level below."""
    for member_of in draft.with_role("level"):
        for level in distinct(draft.pairs(member_of).ends).tolist():
            if (iri := draft.table.iris.get(level)) is None or _is_top(draft, member_of, level):
                continue
            labels = draft.stated(iri, draft.label_properties) or draft.labels(iri)
            words = list(_without_generic(labels))
            members = draft.pairs(member_of).starts[draft.pairs(member_of).ends == level]
            if _are_values_in_years(draft, members):
                continue
            draft.derive_class(words, (along(member_of),), iri, "levels")
            for broader in draft.with_role("broader"):
                routes = tuple(r.where(having(member_of, iri)) for r in draft.routes(broader))
                if draft.derive(words, routes, "levels"):
                    draft.view.redundant.add(broader)


def _is_top(draft: Draft, member_of: str, level: int) -> bool:
    return bool((draft.pairs(member_of).ends == level).sum() == 1)


def _are_values_in_years(draft: Draft, nodes: Numbers) -> bool:
    stored = (draft.view.as_stored[iri] for iri in draft.view.idioms.get("years as IRIs", ()))
    return any(np.isin(nodes, draft.walker.pairs(routes).ends).any() for routes in stored)


def _class_of_values(draft: Draft, dimension: str) -> None:
    """The codes of a dimension are a class of their own, named after it and after their list."""
    codes = distinct(draft.pairs(dimension).ends)
    if draft.literal_share(codes) > 0.5 or dimension == _QB + "dataSet":
        return
    collections = draft.view.idioms.get("collections", ())
    for iri, members in draft.members.items():
        if np.isin(codes, members).mean() > 0.5 and iri not in collections:
            # Its vocabulary's other words, such as "region", may be those of another level.
            usual = draft.describe(dimension)
            general = words_for(dimension)
            usual.alternative_labels = [it for it in usual.alternative_labels if it not in general]
            draft.name(dimension, draft.labels(iri))
            return
    own = [iri for iri in draft.classes_of(codes) if not str(short_name(iri)).startswith("skos:")]
    if len(own) == 1:
        draft.name(own[0], draft.labels(dimension)[:1], first=False)
    if own:
        return
    words = draft.labels(dimension)
    for in_scheme in draft.known.iris("skos:inScheme"):
        schemes = distinct(draft.pairs(in_scheme).from_(codes).ends)
        if len(schemes) == 1 and (scheme := draft.table.iris.get(int(schemes[0]))):
            listed = list(_without_generic(draft.labels(scheme)))
            listed += _with_other_heads(listed)
            words = [*listed, *words] if listed[2:] else [*words, *listed]
            draft.name(dimension, words)
            routes = tuple(map(along, [in_scheme, *draft.known.iris("skos:topConceptOf")]))
            if draft.share(codes, in_scheme) == 1:
                _refine_concepts(draft, draft.derive_class(words, routes, scheme, _CODES))
                return
    draft.derive_class(draft.labels(dimension), backwards(draft.routes(dimension)), None, _CODES)


def _refine_concepts(draft: Draft, iri: str | None) -> None:
    """As mere concepts, the codes of all dimensions would seem to fit each of them."""
    for concept in draft.known.iris("skos:Concept"):
        if iri:
            draft.refines[iri] = concept
            draft.view.redundant.update(draft.known.iris("skos:inScheme"))
            draft.describe(iri).parents.append(concept)


def _without_generic(labels: list[Literal]) -> Iterator[Literal]:
    """The members of "Country level" and of "Code list of regions" are countries and regions."""
    generic = "|".join(re.escape(word.value) for word in own_words("list"))
    joining = "|".join(re.escape(word.value) for word in own_words("of"))
    for label in labels:
        text = _BRACKETED.sub("", label.value)
        text = re.sub(rf"(?i)^({generic}) ({joining}) ", "", text)
        text = re.sub(rf"(?i) ({joining}) .*", "", text)
        short = re.sub(rf"(?i)\s*({generic})$", "", text)
        forms = dict.fromkeys([short, text] if " " in text else [short])
        yield from (Literal(form, None, label.language) for form in forms if form)


def _with_other_heads(names: list[Literal]) -> list[Literal]:
    """People call the "cost categories" of a classification its cost types or cost groups too."""
    heads = [word.value for word in own_words("member")]
    parts = (name.value.rpartition(" ") for name in names if name.language == "en")
    stems = [
        stem
        for stem, _, last in parts
        if stem and last.lower().startswith(tuple(h[:-1] for h in heads))
    ]
    return [Literal(f"{stem} {head}", None, "en") for stem in stems for head in heads]


def _is_indicator(draft: Draft, dimension: str) -> bool:
    """Whether the dimension says what is measured."""
    names = {word.value.lower() for word in own_words("indicator")}
    return any(label.value.lower() in names for label in draft.labels(dimension))


def _is_kind_of_figure(draft: Draft, dimension: str) -> bool:
    return _is_indicator(draft, dimension) or bool(called(draft, (dimension,), "unit"))


def _is_bare(draft: Draft, measure: str) -> bool:
    """Whether the name, such as "count", does not say what is measured."""
    return measure in draft.known.with_role("measure") or bool(called(draft, (measure,), "figure"))


def _named_measures(
    draft: Draft, measure: str, indicators: list[str], idiom: str, is_alone: bool = True
) -> list[str]:
    """A bare value takes its name from what is measured: a property for each such thing.

    Beside another measure of the same thing it keeps its own name too: "unemployment count".
    """
    aspect = [] if is_alone else draft.labels(measure)
    holders, iris = distinct(draft.pairs(measure).starts), draft.table.iris
    for indicator in sorted(indicators, key=lambda iri: iri == _QB + "dataSet"):
        by_name: dict[str, list[str]] = {}
        for node in distinct(draft.pairs(indicator).from_(holders).ends).tolist():
            if node in iris and draft.stated(iris[node], draft.label_properties) + (
                draft.labels(iris[node]) if indicator != _QB + "dataSet" else []
            ):
                # The datasets of several years measure one thing.
                by_name.setdefault(re.sub(r"\d", "", draft.english(iris[node])), []).append(
                    iris[node]
                )
        if len(by_name) == 1:
            [[first, *_]] = by_name.values()
            is_bare = _is_bare(draft, measure) or idiom == _SENSORS
            words = _measure_words(draft.labels(first), aspect)
            own = draft.labels(measure)
            draft.name(measure, [*words, *own] if is_bare else [*own, *words])
            # An "expenditure budget" is asked for by either word.
            parts = words[0].value.split() if words and not is_bare else []
            draft.name(
                measure,
                [replace(words[0], value=part) for part in parts if len(parts) == 2],
                first=False,
            )
        elif 1 < len(by_name) <= _MOST_MEASURES:
            return [
                iri
                for same in by_name.values()
                if (iri := _measure_of(draft, measure, indicator, same, idiom, aspect))
            ]
    return []


def _measure_of(
    draft: Draft, measure: str, indicator: str, iris: list[str], idiom: str, aspect: list[Literal]
) -> str | None:
    start = Route((Hop(conditions=(having(indicator, *iris),)),))
    words = _measure_words(draft.labels(iris[0]), aspect)
    return draft.derive(words, joined((start,), draft.routes(measure)), idiom)


def _measure_words(titles: list[Literal], aspect: list[Literal]) -> list[Literal]:
    """ "Number of jobs in towns by sex (thousands)" is asked for as "jobs" too."""
    joining = "|".join(re.escape(word.value) for word in own_words("of") + own_words("by"))
    figure = "|".join(re.escape(word.value) for word in own_words("figure"))
    found, short = [], []
    for title in titles:
        text = " ".join(re.sub(r"\b\d{4}\b", "", _BRACKETED.sub("", title.value)).split())
        text = re.sub(rf"(?i)^(({figure}) )+({joining}) ", "", text)
        head = re.sub(rf"(?i) ({joining}) .*", "", text)
        forms = [head, text] if len(text.split()) > 3 else [text, head]
        found += [Literal(form, None, title.language) for form in forms if form]
        if bare := re.sub(rf"(?i)^({figure}) | ({figure})$", "", head):
            short.append(Literal(bare, None, title.language))
    return list(dict.fromkeys([*compounds(short, aspect), *found, *short]))

"""What an ontology entails. A term is redefined only where that adds to the stated triples."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ...profile.standard_terms import ALTERNATIVE_LABELS
from ...rdf.terms import OWL, RDF_TYPE, RDFS, local_name
from ...rdf.triple_table import distinct
from ..definitions import IS_REPRESENTATIVE, Condition, Hop, Route, Routes, along, backwards, joined
from ..draft import Draft
from ..view import Shortcut, is_builtin
from ..vocabulary import has_role, labels_in, short_name, words_for

# A property with more subproperties and no triples is an abstraction that nobody asks for.
_MOST_SUBPROPERTIES = 8
# Two properties that mirror each other in so many links are taken for inverses.
_MIRRORED = 20
_Step = tuple[str, bool]


def related_properties(draft: Draft) -> None:
    """Subproperties, and equivalent, inverse, symmetric and transitive properties."""
    _broader_from_narrower(draft)
    inverses = list(dict.fromkeys([*draft.statements(OWL + "inverseOf"), *_published(draft)]))
    inverses += _mirrored(draft, {iri for pair in inverses for iri in pair})
    symmetric = declared(draft, "SymmetricProperty") + draft.with_role("symmetric")
    includes: dict[str, list[_Step]] = defaultdict(list)
    for child, parent in _subproperties(draft):
        includes[parent].append((child, False))
    for first, second in draft.statements(OWL + "equivalentProperty"):
        if _is_used(draft, first) and _is_used(draft, second):
            includes[first].append((second, False))
            includes[second].append((first, False))
    for first, second in [*inverses, *((iri, iri) for iri in symmetric)]:
        includes[first].append((second, True))
        includes[second].append((first, True))
    entailed = {iri: _entailed(draft, iri, includes) for iri in list(includes)}
    stated = {iri for iri in entailed if _is_used(draft, iri)}
    for iri, routes in entailed.items():
        if is_builtin(iri) or not routes or iri in draft.label_properties:
            continue
        if iri in stated:
            if draft.walker.pairs(routes).size > draft.pairs(iri).size:
                draft.define(iri, routes, "entailed properties")
        else:
            _unstated(draft, iri, routes, includes[iri])
    for first, second in inverses:
        _keep_one_direction(draft, first, second, stated)
    for iri in declared(draft, "TransitiveProperty"):
        pairs = draft.pairs(iri)
        if not np.isin(pairs.then(pairs).keys, pairs.keys).all():
            draft.view.transitive.add(iri)
            draft.note("transitive properties", iri)


def _broader_from_narrower(draft: Draft) -> None:
    """Hierarchies are read upward, so one that is only stated downward is turned round."""
    for vocabulary, key in list(draft.known.listed("broader")):
        downward = vocabulary.table("inverses").get(key, "")
        for narrower in draft.known.iris(vocabulary.full(downward)) if downward else ():
            iri = narrower.removesuffix(downward) + key
            if not _is_used(draft, iri) and draft.define(
                iri, backwards((along(narrower),)), "hierarchies"
            ):
                draft.known.add(iri)
                draft.name(iri, words_for(iri))


def _is_used(draft: Draft, iri: str) -> bool:
    return bool(draft.pairs(iri).size)


def declared(draft: Draft, kind: str) -> list[str]:
    found = (iri for iri, class_ in draft.statements(RDF_TYPE) if class_ == OWL + kind)
    has_any = any(table.number(OWL + kind) is not None for table in (draft.table, draft.ontology))
    return [iri for iri in found if _is_used(draft, iri)] if has_any else []


def _subproperties(draft: Draft) -> Iterator[tuple[str, str]]:
    abstract = set(draft.known.with_role("own_meaning"))
    for child, parent in draft.statements(RDFS + "subPropertyOf"):
        if child != parent and child not in abstract:
            yield child, parent


def _published(draft: Draft) -> Iterator[tuple[str, str]]:
    """The inverses of published vocabularies. One that the graph lacks keeps its short name."""
    for vocabulary in draft.known.in_use:
        pairs = list(vocabulary.table("inverses").items())
        if suffix := vocabulary.data.get("inverse_suffix"):
            keys = {str(short_name(iri)).removesuffix(suffix) for iri in draft.known.of(vocabulary)}
            pairs += [(key, key + suffix) for key in sorted(keys)]
        for pair in pairs:
            first, second = (draft.known.iris(vocabulary.full(name)) for name in pair)
            yield from ((one, other) for one in first for other in second)
            for used, name in ((first, pair[1]), (second, pair[0])):
                if used and not (first and second) and _is_used(draft, used[0]):
                    draft.synonyms[vocabulary.full(name)] = backwards(tuple(map(along, used)))
                    words = labels_in(vocabulary.table("words").get(name.split(":")[-1], {}))
                    if words and draft.view.is_shown(used[0]):
                        draft.shortcut(words, (used[0], True))


def _mirrored(draft: Draft, paired: set[str]) -> Iterator[tuple[str, str]]:
    by_size = defaultdict(list)
    for iri in draft.link_properties():
        if iri not in paired and draft.pairs(iri).size >= _MIRRORED:
            by_size[draft.pairs(iri).size].append(iri)
    for alike in by_size.values():
        turned = {draft.pairs(iri).turned().keys.tobytes(): iri for iri in alike if alike[1:]}
        for iri in alike:
            if (other := turned.get(draft.pairs(iri).keys.tobytes(), iri)) > iri:
                yield iri, other


def _entailed(draft: Draft, iri: str, includes: dict[str, list[_Step]]) -> Routes:
    steps = [(iri, False)]
    for prop, inverse in steps:
        found = ((other, inverse != turned) for other, turned in includes.get(prop, ()))
        steps += [step for step in dict.fromkeys(found) if step not in steps]
    used = ((draft.routes(prop), inverse) for prop, inverse in steps if _is_used(draft, prop))
    return tuple(r for routes, inverse in used for r in (backwards(routes) if inverse else routes))


def _unstated(draft: Draft, iri: str, routes: Routes, included: list[_Step]) -> None:
    """A property with no triples of its own, which is only a name for others."""
    namespace = iri.removesuffix(local_name(iri))
    children = [prop for prop, inverse in included if not inverse and _is_used(draft, prop)]
    is_own = all(child.startswith(namespace) for child in children)
    if len(children) > 1 and len(routes) <= _MOST_SUBPROPERTIES and is_own:
        draft.define(iri, routes, "entailed properties")
        draft.view.redundant.add(iri)
    elif len(children) == 1 and (is_own or short_name(iri)):
        draft.name(children[0], [*draft.labels(children[0]), *draft.labels(iri)])


def _keep_one_direction(draft: Draft, first: str, second: str, stated: set[str]) -> None:
    """Of two inverses one stays a property, so that a link is not found twice. The other's words
    name it backwards."""
    if first == second or not (usable := [iri for iri in (first, second) if iri in stated]):
        return
    kept = max(
        usable, key=lambda iri: (has_role(iri, "broader"), len(distinct(draft.pairs(iri).starts)))
    )
    other = second if kept == first else first
    if draft.view.is_shown(kept) and draft.view.is_shown(other):
        if other in stated:
            draft.view.plumbing.add(other)
        draft.view.shortcuts.append(Shortcut(other, ((kept, True),)))
        draft.note("inverse properties", kept)


def classes_by_name(draft: Draft) -> None:
    """Without Brick's ontology, its names still tell that an Air_Flow_Sensor is a Flow_Sensor."""
    for vocabulary in (v for v in draft.known.in_use if v.data.get("names_end_in_parent")):
        for iri in (iri for iri in draft.known.of(vocabulary) if iri in draft.profile.classes):
            while "_" in (name := local_name(iri)) and not draft.describe(iri).parents:
                parent = iri.removesuffix(name) + name.partition("_")[2]
                draft.describe(iri).parents.append(parent)
                draft.name(iri := parent, words_for(parent))
                draft.note("classes by name", parent)


def equivalent_classes(draft: Draft) -> None:
    """Each becomes a subclass of the other, if that adds members or a name."""
    classes = draft.profile.classes
    for pair in draft.statements(OWL + "equivalentClass"):
        for child, parent in (pair, pair[::-1]):
            if child not in classes or child == parent:
                continue
            # A publisher who states both classes together has drawn the conclusion already.
            smaller = min(classes[iri].entities for iri in pair if iri in classes)
            adds = 2 * classes[child].overlaps.get(parent, 0) < smaller
            is_own = child.startswith(parent.removesuffix(local_name(parent)))
            if adds and (parent in classes or is_own):
                draft.describe(child).parents.append(parent)
                draft.note("equivalent classes", parent)


def same_things(draft: Draft) -> None:
    """Of nodes that are owl:sameAs and have a class in common, the first by IRI stands for all."""
    classes, aliases = draft.table.classes, draft.walker.aliases
    rows = zip(aliases.starts.tolist(), aliases.ends.tolist(), strict=True)
    if not any({*classes.get(alias, ())} & {*classes.get(first, ())} for alias, first in rows):
        return
    twins = distinct(np.concatenate(aliases))
    is_first = Condition(IS_REPRESENTATIVE)
    onward = (
        Route((Hop(OWL + "sameAs", repeated=True, both_ways=True),)).where(Condition(RDF_TYPE)),
    )
    to_first = tuple(route.where(is_first) for route in onward)
    names = [*draft.label_properties, *ALTERNATIVE_LABELS]
    for prop in dict.fromkeys([*draft.shown_properties(), *sorted(draft.view.redundant), *names]):
        routes, pairs = draft.routes(prop), draft.pairs(prop)
        if any(route.formula for route in routes):
            continue
        if np.isin(pairs.ends, aliases.starts).any():
            routes = joined(routes, to_first)
        if np.isin(pairs.starts, aliases.starts).any():
            routes = joined(backwards(to_first), routes)
        if routes != draft.routes(prop):
            draft.define(prop, routes, "same things")
    for iri in draft.classes_of(twins):
        if draft.view.is_shown(iri):
            routes = joined(backwards(to_first), (along(RDF_TYPE),))
            draft.define_class(iri, routes, iri, "same things")

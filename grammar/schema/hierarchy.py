"""The classes above and below a class."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from ...kg.view.view import View, is_builtin


class Hierarchy:
    def __init__(self, profile: View) -> None:
        self._profile = profile
        self._parents = {iri: it.parents for iri, it in profile.descriptions.items()}
        self._children: dict[str, list[str]] = defaultdict(list)
        for iri, parents in self._parents.items():
            for parent in parents if iri not in profile.plumbing else ():
                self._children[parent].append(iri)
        self.descendants = lru_cache(50_000)(lambda iri: _reachable(self._children, iri))

    def empty_classes(self) -> list[str]:
        """Classes with no members below one that has some, such as lions in a zoo of bears."""
        if self._profile.superclass and self._profile.is_shown(self._profile.superclass):
            # The classes are themselves the things.
            return []
        filled = list(filter(self._profile.is_shown, self._profile.classes))
        above = [iri for iri in _reachable(self._parents, *filled) if not is_builtin(iri)]
        return sorted({*_reachable(self._children, *above)} - {*above})


def _reachable(edges: Mapping[str, list[str]], *starts: str) -> tuple[str, ...]:
    """The starts first."""
    found, seen = list(starts), set(starts)
    for iri in found:
        new = [other for other in dict.fromkeys(edges.get(iri, ())) if other not in seen]
        seen.update(new)
        found += new
    return tuple(found)

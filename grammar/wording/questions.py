"""A meaning as a whole question."""

from dataclasses import replace

from ..language.concepts import concept_index, is_kind
from ..meaning.nodes import (
    ANYTHING,
    COUNT,
    ITSELF,
    Aggregate,
    Among,
    Compare,
    DatePart,
    Expression,
    Function,
    IsA,
    OneOf,
    Operator,
    Ranking,
    Related,
    Summary,
    Things,
    Value,
    Where,
    applying,
    binds,
    narrowed,
    plain,
    split,
)
from ..meaning.paths import SELF, Path, chain, inverse, unchecked
from ..meaning.questions import (
    Groups,
    InCommon,
    Meaning,
    Rows,
    Totals,
    Whether,
    WhetherAll,
    over_all,
)
from ..meaning.trees import find
from ..schema.sorts import Sorts
from . import values
from .adverbials import change_in, time_of_records, without_levels, without_time
from .clauses import Clause, after_noun, all_spoken, auxiliary, spoken
from .describing import Description
from .descriptions import Describer
from .measures import of_holders
from .phrasebook import Nominal, Noun, coordinated
from .shapes import named, reached_by, simplified


class Questions:
    def __init__(self, describer: Describer) -> None:
        self._describer, self._book = describer, describer.book
        self._measures, self._schema = describer.measures, describer.world.schema

    def ask(self, meaning: Meaning) -> str:
        book = self._book
        meaning, levels = without_levels(meaning, self._has_word)
        time = time_of_records(meaning)
        said = self._measures.time(time) if time else ""
        meaning = without_time(meaning, time) if time and said else meaning
        if not isinstance(meaning, Totals):
            meaning = replace(meaning, things=simplified(meaning.things))
        parts = [self._body(meaning), said, book.fill(levels) if levels else ""]
        rows = meaning if isinstance(meaning, Rows | Groups) else Rows(meaning.things)
        sorts = self._describer.world.sorts(meaning.things)
        keys = [
            book.fill(
                "question.descending" if order.descending else "question.ascending",
                key=self._key(order.column, sorts),
            )
            for order in rows.order
            if not (
                isinstance(rows, Groups)
                and isinstance(order.column, DatePart)
                and not order.descending
            )
        ]
        if keys:
            parts.append(book.fill("question.sorted", keys=book.listed(keys, "then")))
        if rows.limit is not None:
            key = "question.first_row" if rows.limit == 1 else "question.first_rows"
            parts.append(book.fill(key, count=str(rows.limit)))
        text = book.finished(" ".join(parts) + "?").removesuffix("?")
        return book.fill("question.sentence", text=text[:1].upper() + text[1:])

    def _has_word(self, path: Path) -> bool:
        words, anything = self._describer.words, self._schema.anything
        return any(
            words.noun(p, anything) or words.verb(p, anything, anything)
            for p in (path, inverse(path))
        )

    def _body(self, meaning: Meaning) -> str:
        book, describer, anything = self._book, self._describer, self._schema.anything
        sorts = describer.world.sorts(meaning.things)
        match meaning:
            case WhetherAll(things, claim):
                subject = describer.phrase(things, anything, "the")
                subject = (
                    replace(subject, conjunction="and")
                    if subject.others
                    else subject.having("all", True)
                )
                clauses = describer.predicates.all_of([*simplified(claim).as_conditions], sorts)
                said = [self._holds(subject, clause) for clause in clauses]
                return book.listed(said, "and") if said else self._whether(things)
            case Whether(things):
                return self._whether_same(things) or self._whether(things)
            case InCommon(things, others):
                left, right = (describer.phrase(one, anything, "the") for one in (things, others))
                return book.fill("question.in_common", left=left, right=right)
            case Totals() if change := change_in(meaning):
                value, before, after = change
                what = self._measures.summary(simplified(value.things), value.columns[0])
                return book.fill(
                    "question.change",
                    what=what,
                    low=values.date(book, before),
                    high=values.date(book, after),
                )
            case Totals(things, columns):
                return self._table(Totals(simplified(things), columns))
            case Groups():
                return self._groups(meaning, sorts)
            case Rows(Things(_, Ranking(per=keys) as best) as things, columns) if keys:
                shown = tuple(column for column in columns if column not in keys) or (ITSELF,)
                question = self._table(Rows(things.ranked(replace(best, per=())), shown))
                return book.fill(
                    "question.for_each", question=question, group=self._measures.each(keys, sorts)
                )
        return self._table(meaning)

    def _groups(self, groups: Groups, sorts: Sorts) -> str:
        book, measures = self._book, self._measures
        tests = [measures.comparison(test, sorts) for test in groups.tests]
        if groups.ranking and groups.ranking.count is None and not tests and len(groups.keys) == 1:
            asked = measures.column(groups.keys[0], sorts).having("which", False)
            return self._asking(asked, [measures.utmost(self._of_members(groups), sorts, "")])
        totals = Totals(
            groups.things, groups.figures or (groups.ranking.measure if groups.ranking else COUNT,)
        )
        text = book.fill(
            "question.for_each",
            question=self._table(totals),
            group=measures.each(groups.keys, sorts),
        )
        if groups.ranking:
            tests.append(measures.utmost(self._of_members(groups), sorts, ""))
        text += "".join(book.fill("question.only_groups", test=test.short) for test in tests)
        count = groups.ranking and groups.ranking.count
        return text + (book.fill("question.first_rows", count=str(count)) if count else "")

    @staticmethod
    def _of_members(groups: Groups) -> Ranking:
        """The groups' ranking, with the members named in its measure."""
        assert groups.ranking
        measure = groups.ranking.measure
        if measure == COUNT:
            measure = Aggregate(Function.COUNT, Value(narrowed(SELF, groups.things)))
        elif (
            isinstance(measure, Aggregate)
            and isinstance(measure.of, Value)
            and any(
                isinstance(it, Related) and it.target != ANYTHING for it in groups.things.conditions
            )
        ):
            members = chain(narrowed(SELF, groups.things), measure.path)
            measure = replace(measure, of=Value(members))
        return replace(groups.ranking, measure=measure)

    def _whether_same(self, things: Things) -> str:
        """Do A and B have the same genre?"""
        match things.conditions:
            case (OneOf() as first, Related(path, Things((Related(back, second),), None))):
                if back != inverse(path) or not named(second):
                    return ""
                column: Expression = Value(path)
            case (OneOf() as first, Compare(column, Operator.EQUAL, Summary(second, figure))):
                if plain(figure) != plain(column) or not named(second):
                    return ""
            case _:
                return ""
        describer, sorts = self._describer, self._describer.world.sorts(things)
        pair = coordinated(
            [describer.phrase(one, sorts) for one in (Things((first,)), second)], "and"
        )
        what = self._measures.column(column, sorts).having("the", False)
        return self._holds(
            pair, describer.predicates.having(self._book.qualified(what, "adjective.same"))
        )

    def _key(self, column: Expression, sorts: Sorts) -> Nominal:
        head = self._book.noun("name") if column == ITSELF else self._measures.column(column, sorts)
        return head.having("bare", plural=False)

    def _describe(self, things: Things) -> Description:
        return self._describer.describe(things, self._schema.anything)

    def _table(self, meaning: Meaning) -> str:
        things, columns = meaning.things, meaning.columns or (ITSELF,)
        if not all(isinstance(plain(column), Value) for column in columns):
            return self._computed(meaning, columns)
        if isinstance(meaning, Rows) and any(column.function for column in columns):
            return self._grouped(meaning)
        if len(columns) == 1 and columns[0].function is Function.COUNT:
            return self._how_many(reached_by(things, columns[0]))
        if len(columns) == 1 and columns[0].function:
            return self._what(self._measures.summary(things, columns[0]))
        if len(columns) == 1 and (
            columns[0] == ITSELF or not (isinstance(meaning, Rows) and meaning.order)
        ):
            return self._which(reached_by(things, columns[0]))
        held = [of_holders(things, column) for column in columns]
        if all(column.function for column in columns) and len({own for own, _ in held}) == 1:
            things, columns = held[0][0], tuple(column for _, column in held)
        return self._columns(things, columns)

    def _computed(self, meaning: Meaning, columns: tuple[Expression, ...]) -> str:
        things, anything = meaning.things, self._schema.anything
        if isinstance(meaning, Totals):
            figures = (self._measures.column(over_all(things, k), anything) for k in columns)
            return self._what(coordinated([figure.having("the") for figure in figures], "and"))
        described = self._describe(things)
        wanted = (column for column in columns if column != ITSELF)
        asked = coordinated(
            [self._measures.column(k, described.sorts).having("the") for k in wanted], "and"
        )
        owner = self._describer.whole(described, "the" if described.definite else "each")
        if described.definite:
            return self._what(self._describer.owned(asked, owner))
        return self._book.fill("question.for_each", question=self._what(asked), group=owner)

    def _columns(self, things: Things, columns: tuple[Expression, ...]) -> str:
        described = self._describe(things)
        wanted = [column for column in columns if column != ITSELF]
        heads = [self._measures.column(c, described.sorts).having("the") for c in wanted]
        # In "the name and the age of the owner of the dogs", whose name is it?
        is_nested = any(
            head.tail and (len(heads) > 1 or column.path.length == 1)
            for head, column in zip(heads, wanted, strict=True)
        )
        each = (is_nested or len(wanted) < len(columns)) and not described.definite
        each = each and not any(column.function for column in columns)
        owner = self._describer.whole(described, "each" if each else "the")
        if owner.others:
            owner = replace(owner, conjunction="and")
        if not heads:
            return self._what(owner)
        asked = coordinated(heads, "and")
        if is_nested:
            return self._book.fill("question.for_each", question=self._what(asked), group=owner)
        return self._what(self._describer.owned(asked, owner))

    def _grouped(self, meaning: Meaning) -> str:
        things, columns = meaning.things, meaning.columns
        sorts = self._describer.world.sorts(things)
        # The groups of "singers by country" are the countries of those same singers.
        counted = [Related(*_legs(c)[:2]) for c in columns if c.function]
        kept = [c for c in things.conditions if c not in counted]
        if not any(map(binds, kept)):
            kept += [Related(c.relation) for c in counted if c in things.conditions][:1]
        things = Things(tuple(kept), things.ranking)
        group = self._describer.phrase(things, sorts, "each")
        wanted = [column for column in columns if column != ITSELF]
        if len(wanted) == 1 and wanted[0].function is Function.COUNT:
            return self._how_many_each(things, wanted[0], group)
        if not wanted:
            return self._which(things)
        relation, target, _ = _legs(wanted[0])
        ends = self._describer.predicates.reached(relation, sorts, target)
        role = self._describer.words.noun(inverse(relation), ends)
        heads = [self._measures.column(column, sorts).having("the") for column in wanted]
        is_alike = all(
            c.function and _legs(c)[2] != SELF and _legs(c)[:2] == (relation, target)
            for c in wanted
        )
        if role and is_alike and not self._describer.words.noun(relation, sorts):
            return self._by_role(things, wanted, role, ends)
        return self._book.fill(
            "question.for_each", question=self._what(coordinated(heads, "and")), group=group
        )

    def _by_role(
        self, groups: Things, columns: list[Expression], role: Noun, members: Sorts
    ) -> str:
        """ "The average salary of the employees for each birth place"."""
        relation, target, _ = _legs(columns[0])
        describer, back = self._describer, inverse(relation)
        own = [applying(column.function, Value(_legs(column)[2])) for column in columns]
        heads = [self._measures.column(column, members).having("the") for column in own]
        asked = describer.owned(coordinated(heads, "and"), describer.phrase(target, members, "the"))
        told = describer.beyond(back, members, groups)
        group = describer.phrase(told, describer.world.sorts(groups), "each", role)
        return self._book.fill("question.for_each", question=self._what(asked), group=group)

    def _how_many_each(self, groups: Things, count: Expression, group: Nominal) -> str:
        describer, sorts = self._describer, self._describer.world.sorts(groups)
        _, target, value = split(count.path)
        relation = unchecked(count.path)
        back = inverse(relation)
        ends = describer.predicates.reached(relation, sorts, target)
        words, counted = describer.words, describer.describe(target, ends)
        has_verb = words.verb(back, ends, sorts) or words.verb(relation, sorts, ends)
        if value == SELF and has_verb and not words.noun(relation, sorts):
            link = describer.predicates.link(back, groups, ends, lambda _: group)
            return self._asking(self._asked(counted, "how_many", True), [*counted.clauses, link])
        members = self._measures.members(count, sorts)
        role = words.noun(back, ends) if value == SELF else None
        is_node = bool(sorts & self._schema.nodes)
        if is_node and not (role and members.tail):
            have = Clause(auxiliary(self._book, "have"), subject=group)
            return self._asking(members.having("how_many", True), [have])
        if role and is_node:
            group = describer.phrase(describer.beyond(back, ends, groups), sorts, "each", role)
        if role or (value == SELF and relation.length == 1):
            members = describer.whole(counted, "bare")
        asked = members.having("how_many", True)
        return self._book.fill("question.how_many_each", asked=asked, group=group)

    def _what(self, phrase: Nominal, key: str = "what") -> str:
        return self._book.as_subject(self._book.fill(f"question.{key}", asked=phrase), phrase)

    def _which(self, things: Things) -> str:
        match simplified(things).only:
            case Related(relation, owners) if len(named(owners)) > 1:
                if self._describe(things).kind == "role":
                    return self._columns(owners, (Value(inverse(relation)),))
        described = self._describe(things)
        kinds = self._describer.world.kinds
        agents = not described.sorts & ~kinds.agents
        stated = any(isinstance(condition, IsA) for condition in things.conditions)
        persons = not described.sorts & ~kinds.persons or (
            agents and not stated and bool(described.sorts & kinds.persons)
        )
        if described.kind in ("name", "role", "best"):
            phrase = self._describer.whole(described, "the")
            persons = self._asks_who(described, persons)
            key = "who" if persons else "about" if named(things) else "what"
            return self._what(phrase, key)
        needs_no_noun = described.kind == "unknown" or (persons and described.kind != "among")
        if needs_no_noun and not stated and len(described.clauses) == 1:
            pronoun = self._book.fixed("").having("who" if agents else "what")
            return self._asking(pronoun, described.clauses)
        return self._asking(self._asked(described, "which"), described.clauses)

    def _asks_who(self, described: Description, persons: bool) -> bool:
        """The noun may know better than the graph's classes: "author", "organization"."""
        index, kinds = concept_index(self._book.language), self._describer.world.kinds
        concepts = [
            concept for concept, _, _ in index.in_name(described.head.noun.singular, "nouns")
        ]
        if described.kind == "name" or not concepts:
            return persons
        if all(is_kind(concept, "organization") for concept in concepts):
            return False
        may_be = not described.sorts & ~(kinds.possible_agents & self._schema.nodes)
        return persons or (may_be and all(is_kind(concept, "person") for concept in concepts))

    def _how_many(self, things: Things) -> str:
        described = self._describe(things)
        role, owner = described.role, described.owner
        is_plain_role = described.kind == "role" and not described.clauses
        if role and owner and is_plain_role and not owner.several:
            asked = replace(role, core=described.head.core).having("how_many", True)
            return self._asking(asked, [Clause(auxiliary(self._book, "have"), subject=owner)])
        if described.kind in ("name", "best") or things.ranking:
            return self._what(self._measures.summary(things, COUNT))
        return self._asking(self._asked(described, "how_many", True), described.clauses)

    def _asked(
        self, described: Description, determiner: str, plural: bool | None = None
    ) -> Nominal:
        head = described.head
        if described.kind == "among" and described.owner:
            noun = replace(head.noun, singular="", plural="", declines=False)
            group = self._book.fill("phrase.out_of", group=described.owner)
            head = Nominal(noun, head.plural).followed_by(group)
            determiner = determiner.replace("which", "which_one")
        others = tuple(other.having("bare", plural) for other in head.others)
        return replace(head.having(determiner, plural), others=others)

    def _asking(self, asked: Nominal, clauses: list[Clause]) -> str:
        """The last clause is the sentence's verb; simple ones stay with the noun."""
        book = self._book
        if not clauses:
            return book.as_subject(book.fill("question.exist", asked=asked), asked)
        *others, last = clauses
        main = [c for c in others if not (c.subject or (c.short and not c.open_ended))]
        if last.subject:
            main = []
        asked = asked.followed_by(after_noun(book, [c for c in others if c not in main]))
        if last.subject:
            return spoken(book, last, "main", asked=asked)
        said = all_spoken(book, [*main, last], "main")
        return book.as_subject(book.fill("question.which", asked=asked, predicate=said), asked)

    def _whether(self, things: Things) -> str:
        book, describer = self._book, self._describer
        conditions = list(things.conditions)
        match conditions[-1:]:
            case [Compare(Summary() as one, sign, Summary() as other)] if sign in ("<", ">"):
                sorts = describer.world.sorts(things)
                left, right = (one, other) if sign is Operator.GREATER else (other, one)
                more, less = (self._measures.column(side, sorts) for side in (left, right))
                return book.fill("question.exceeds", left=more, right=less)
        given = next((c for c in conditions if isinstance(c, OneOf)), None) or next(
            (c for c in conditions if isinstance(c, Among)), None
        )
        if given is None or len(conditions) == 1 or things.ranking:
            phrase = describer.phrase(things, self._schema.anything)
            return book.as_subject(book.fill("question.any", asked=phrase), phrase)
        conditions.remove(given)
        sorts = describer.world.sorts(Things((given,)))
        subject = describer.phrase(Things((given,)), sorts)
        if any(isinstance(condition, IsA) for condition in conditions):
            rest = describer.phrase(Things(tuple(conditions)), self._schema.anything)
            clauses = [describer.predicates.being(rest)]
        else:
            clauses = [describer.predicates.clause(c, sorts) for c in conditions]
        return book.listed([self._holds(subject, clause) for clause in clauses], "and")

    def _holds(self, subject: Nominal, clause: Clause) -> str:
        if clause.subject:
            subject, clause = clause.subject, replace(clause, subject=None, complement=subject)
        return self._book.as_subject(
            spoken(self._book, clause, "whether", subject=subject), subject
        )


def _legs(figure: Expression) -> tuple[Path, Things, Path]:
    """The way to a group's members, what they must be, and the way on to their value."""
    path = figure.path
    if find(path, Where) or figure.function is Function.COUNT or path.is_choice or path.length < 2:
        return split(path)
    return path.start(-1), ANYTHING, path.after(-1)

"""Cards, nobles and royals by the names that position files give them."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import lru_cache

from splendor_sim.errors import InputError
from splendor_sim.notation.positions.names import Shelf, check_alike
from splendor_sim.notation.typed.clauses import spelt_out
from splendor_sim.notation.wording import printed_name
from splendor_sim.variants.catalogue import Row
from splendor_sim.variants.variant import Variant


class Names:
    """The components of one kind."""

    def __init__(self, variant: Variant, kind: str) -> None:
        self._rows = {row["id"]: row for row in variant.components(kind)}
        self._shelf = Shelf(kind.removesuffix("s"), variant.components(kind))
        self._matching = lru_cache(maxsize=1024)(self._shelf.matching)

    def read(self, name: str, place: str, likely: Collection[int]) -> Row:
        """One of the `likely` ids if the name fits any. Otherwise the rules will refuse it."""
        found = self._matching(spelt_out(name), place)
        return self._one([row for row in found if row["id"] in likely] or found, name, place)

    def read_offered(self, name: str, place: str, offered: Collection[int]) -> Row:
        """Among the few cards on offer, colour and points may be enough."""
        found: list[Row] = []
        for lookup in (self._matching, self._shelf.showing):
            with suppress(InputError):
                found += (row for row in lookup(spelt_out(name), place) if row["id"] in offered)
        if not any(map(str.isdigit, spelt_out(name))):  # Names leave out 0 points.
            found = [row for row in found if not row["points"]] or found
        return self._one(found, name, place) if found else self.read(name, place, ())

    def _one(self, found: Sequence[Row], name: str, place: str) -> Row:
        distinct = list({row["id"]: row for row in found}.values())
        check_alike(distinct, name, self._shelf.noun, place)
        return distinct[0]

    def written(self, component: int) -> str:
        """Its id, where its name would fit another too."""
        name = printed_name(self._rows[component])
        return name if len(self._matching(name, "")) == 1 else f"#{component}"

    def quoted(self, component: int) -> str:
        return f'the {self._shelf.noun} "{printed_name(self._rows[component])}"'


@lru_cache(maxsize=32)
def names_of(variant: Variant, kind: str) -> Names:
    return Names(variant, kind)


def items_in(text: str) -> list[str]:
    """A list with `/`, `;`, `|` or line ends between its items, or with each in quotes."""
    items = []
    for line in text.split("\n"):
        for item in re.findall(r'["“”]([^"“”]*)["“”]', line) or re.split("[/;|]", line):
            items += re.split(r",(?=[^,:]*:)", item) if item.count(":") > 1 else [item]
    return [tidy for item in items if (tidy := item.strip(" ,[]-*\t"))]

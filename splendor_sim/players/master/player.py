"""Sets a search up in Python, to play games or to analyse positions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.seats import MOST_BLOCKS, CompiledPlayer
from splendor_sim.games.ruleset import Ruleset, ruleset_of
from splendor_sim.games.state import (
    COST_ROW,
    LEVEL_COUNT,
    LEVEL_ROW,
    MOST_CARDS,
    MOST_OPTIONS,
    NUMBER_ROW,
)
from splendor_sim.players.master import entries
from splendor_sim.players.master.net.features import FACE_DOWN
from splendor_sim.players.master.net.policy import LOGIT_SCALE
from splendor_sim.players.master.net.transfer import PackedNet
from splendor_sim.players.master.search.greedy import MOST_FOLLOW_UPS
from splendor_sim.players.master.search.puct import EDGES_KEPT
from splendor_sim.players.master.search.state import (
    MOST_CHOICES,
    Edge,
    Node,
    Query,
)
from splendor_sim.simd import layout, library
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.catalogue import deck_of
from splendor_sim.variants.limits import MAX_COST
from splendor_sim.variants.variant import Variant

_SPARE_NODES = WIDTH * (1 + MOST_FOLLOW_UPS)
"""For each block: room for the solver or the greedy search, whose nodes keep all their edges."""
_SHORTLIST, _SHORTLIST_WITH_THINK = (6, 3.0), (8, 4.0)
"""The most options that are rated, and how far their logits may be below the policy's best."""
_NODES_BETWEEN_RETURNS = 64
"""After about so many for each lane, the engine returns to Python, which can attend to Ctrl-C."""
Prefix = Sequence[int]
"""Legal actions to begin with. They lie within one turn, and stop where tokens are drawn."""


@dataclass(frozen=True)
class Limits:
    """What a player may not do or see, for measuring what a habit is worth."""

    action_mask: CompiledPlayer | None = None
    """Made from `[[forbid]]` by `restriction_of`."""
    ignored: tuple[str, ...] = ()
    """Some of `weights.SIGHTS`."""


NO_LIMITS = Limits()


@dataclass(frozen=True)
class Analysis:
    """What a search makes of a position, if the mover begins with a prefix."""

    shares: tuple[float, ...]
    """Each seat's chance of winning, if all play well after the prefix."""
    verdict: int
    """The solver's, as in `search/state.py`. With `think=0` it is always OPEN."""
    line: tuple[int, ...]
    """The prefix and the best actions after it. Where it skips a decision, the last legal action
    is meant. Past the first card or token that is drawn, it follows one sample of the luck."""


@dataclass(frozen=True)
class Sharpness:
    """The power to which values are raised to give chances; see `calibration.py`."""

    early: float = 1.0
    late: float = 1.0
    late_cards: int = 1
    """The power moves from `early` to `late` as the seats come to own so many cards in all."""

    def applied(self, values: Numbers, cards: Numbers) -> Numbers:
        """Each seat's chance, for a row of values and a number of cards for each position."""
        powers = np.interp(cards, (0, self.late_cards), (self.early, self.late))
        chances: Numbers = values ** powers[:, None]
        chances /= chances.sum(axis=1, keepdims=True)
        return chances


def cards_owned(batch: Batch, lanes: Numbers) -> Numbers:
    """By all the seats together."""
    cards: Numbers = batch.read("players.cards", lanes)[:, : batch.engine.variant.players].sum(1)
    return cards


class Searcher:
    """A `SearchState` for one variant and one thread, with all the memory that it points to."""

    def __init__(
        self, variant: Variant, net: PackedNet, think: int = 0, limits: Limits = NO_LIMITS
    ) -> None:
        ruleset = ruleset_of(variant)
        own = ruleset.module("players.master.{}.prospects")
        self.library = library.load(*recipe_for(ruleset))
        self.state = state = layout.allocate(own.SearchState)
        self.sharpness = Sharpness()
        self._limits = limits
        self._blocks = 1 if think else MOST_BLOCKS
        row_list, spare = compiled_variant(variant, None).state_rows, self._blocks * _SPARE_NODES
        hidden = [field for sight in limits.ignored for field in own.HIDDEN_BY[sight]]
        self.arrays = {
            "simulator": _simulator_block(variant, limits.action_mask),
            "observation_mask": _observation_mask(ruleset, hidden),
            "row_list": row_list,
            "snapshots": np.zeros((think + spare, int(row_list["size"][0])), np.uint8),
            "nodes": layout.allocate(Node, think + spare),
            "edges": layout.allocate(Edge, think * EDGES_KEPT + spare * MOST_OPTIONS),
        }
        for field, array in self.arrays.items():
            state[field] = array.ctypes.data
        state["think"], state["lane_numbers"] = think, np.arange(WIDTH)
        state["action_step"] = ruleset.step("action")
        state["minor_steps"] = _bits(ruleset, own.MINOR_STEPS)
        state["harmless_steps"] = _bits(ruleset, own.HARMLESS_STEPS)
        state["masked_steps"] = ~_bits(ruleset, own.STEPS_WITH_FULL_VIEW) if hidden else 0
        if limits.action_mask:
            state["action_mask"] = limits.action_mask.choose
            state["action_mask_settings"] = limits.action_mask.settings.ctypes.data
        for role, name in enumerate(own.SHORTLISTED_STEPS):
            state["policy"]["roles"][0, ruleset.step(name)] = 1 + role
        for number, step in enumerate(ruleset.steps):
            follow_ups = own.FOLLOW_UPS.get(step.name, 0) if net.format > 1 else MOST_FOLLOW_UPS
            state["follow_ups"][0, number] = follow_ups
        own.initialise(state, self.arrays["simulator"])
        self._use(net, *(_SHORTLIST_WITH_THINK if think else _SHORTLIST))

    def _use(self, net: PackedNet, most: int, margin: float) -> None:
        self._net, fields, policy = net, self.state["net"], self.state["policy"]
        fields["embeddings"], fields["head"] = net.embeddings.ctypes.data, net.head.ctypes.data
        fields["banks"], fields["bank_size"] = net.embeddings.shape
        fields["format"], (fields["near"], fields["score_scale"]) = net.format, net.scoring
        fields["rule_count"], fields["rules"][0, : len(net.rules)] = len(net.rules), net.rules
        policy["rows"], policy["most"] = net.policy.ctypes.data, most * net.trusts_policy
        policy["margin"] = margin * LOGIT_SCALE

    @property
    def player(self) -> CompiledPlayer:
        """This search as a player that the engine can seat."""
        choose, nodes = self.library.address("choose"), self._blocks + int(self.state["think"][0])
        rounds = max(_NODES_BETWEEN_RETURNS // nodes, 1)
        return CompiledPlayer(choose, self.state, self, rounds=rounds, blocks=self._blocks)

    def analyse(
        self, batch: Batch, queries: Sequence[tuple[int, Prefix]], seed: int = 0
    ) -> list[Analysis]:
        """Searches games that wait at a decision. Each query is a lane and a prefix.

        `seed` is for the cards and tokens that the search samples.
        """
        asked, state = layout.allocate(Query, len(queries)), self.state
        for query, (lane, prefix) in zip(asked, queries, strict=True):
            prefix = prefix[: MOST_CHOICES - 1]
            query["lane"], query["prefix_length"] = lane, len(prefix)
            query["prefix"][: len(prefix)] = prefix
        state["queries"], state["query_count"], state["seed"] = asked.ctypes.data, len(asked), seed
        self.library.function("analyse")(batch.blocks.ctypes.data, state.ctypes.data)
        state["seed"], seats = 0, batch.engine.variant.players
        cards = cards_owned(batch, asked["lane"])
        shares = self.sharpness.applied(asked["values"][:, :seats], cards)
        return [
            Analysis(
                tuple(of_seats),
                int(each["verdict"]),
                tuple(each["line"][: each["line_length"]].tolist()),
            )
            for each, of_seats in zip(asked, shares.tolist(), strict=True)
        ]


def recipe_for(ruleset: Ruleset) -> library.Recipe:
    """What the search's library is compiled from. Later modules replace the hooks of earlier."""
    own = (f"{folder}.{name}" for folder in ruleset.folders for name in ("prospects", "features"))
    hooks = (f"{__package__}.{module}" for module in own)
    plans = f"{__package__}.{ruleset.folders[0]}.plans"
    modules = (entries.__name__, plans, *ruleset.kernels, *hooks)
    return library.Recipe(modules, f"master for {ruleset.title}")


def _bits(ruleset: Ruleset, steps: Iterable[str]) -> int:
    return sum(1 << ruleset.step(name) for name in steps)


def _observation_mask(ruleset: Ruleset, hidden: Iterable[str]) -> Numbers:
    """A mask for the bytes of a snapshot, which is 0 at these fields of the state."""
    state = layout.single_dtype(ruleset.state)
    mask = np.full(state.itemsize, 0xFF, np.uint8)
    for field in hidden:
        layout.view(mask.view(state), field)[:] = 0
    return mask


def _simulator_block(variant: Variant, action_mask: CompiledPlayer | None) -> Numbers:
    """A block whose decks hold only face-down stand-ins, which nobody can afford."""
    block = compiled_variant(variant, action_mask.extension if action_mask else None).new_blocks(1)
    printed, levels = block["house"]["printed"]["rows"][0], np.arange(LEVEL_COUNT)
    costs = slice(COST_ROW, COST_ROW + block["supply"].shape[1] - 1)
    printed[FACE_DOWN + levels, NUMBER_ROW] = FACE_DOWN + levels
    printed[FACE_DOWN + levels, LEVEL_ROW] = 1 + levels
    printed[FACE_DOWN + levels, costs] = MAX_COST
    stand_ins = sorted(deck_of(card) for card in variant.components("cards"))
    stand_ins += stand_ins[-1:] * (MOST_CARDS - len(stand_ins))
    block["secrets"]["cards"][..., :MOST_CARDS] = FACE_DOWN + np.array(stand_ins) % LEVEL_COUNT
    return block

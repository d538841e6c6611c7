"""Sets up a `Mind` in Python: its net, its block and the room for its tree."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.seats import CompiledPlayer
from splendor_sim.games.ruleset import Ruleset, ruleset_of
from splendor_sim.games.state import COST_ROW, LEVEL_COUNT, LEVEL_ROW, MOST_OPTIONS, NUMBER_ROW
from splendor_sim.players.master import entries
from splendor_sim.players.master.limits import NO_LIMITS, Limits, blinkers
from splendor_sim.players.master.memory import FACE_DOWN, MOST_CHOICES, Edge, Node
from splendor_sim.players.master.net import SCALE, SUMS, Embedding, Head
from splendor_sim.players.master.search import EDGES_KEPT
from splendor_sim.simd import layout, library
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants import game_module
from splendor_sim.variants.limits import MAX_COST
from splendor_sim.variants.variant import Variant

_SPARE_NODES = 2 * MOST_CHOICES
"""For the solver and for deepening, whose nodes keep all their edges."""
_EXPANSIONS_BETWEEN_RETURNS = 64


@dataclass(frozen=True)
class LoadedNet:
    """Weights as the kernels read them. Read-only, so threads share it."""

    embeddings: Numbers
    head: Numbers
    squeeze: float

    @classmethod
    def of(cls, arrays: Mapping[str, Numbers], squeeze: float) -> "LoadedNet":
        embeddings, head = layout.allocate(Embedding, len(arrays["embeddings"])), head_of(arrays)
        embeddings.view(np.int16)[:] = arrays["embeddings"].ravel()
        head["hidden"] /= SCALE
        return cls(embeddings, head, squeeze)


def head_of(arrays: Mapping[str, Numbers]) -> Numbers:
    head, seats = layout.allocate(Head), len(arrays["output"])
    head["hidden"][0, : seats * SUMS] = arrays["hidden"].reshape(seats * SUMS, -1)
    head["hidden_bias"] = arrays["hidden_bias"]
    head["output"][0, :seats], head["output_bias"][0, :seats] = (
        arrays["output"],
        arrays["output_bias"],
    )
    return head


class Thinker:
    """For one thread."""

    def __init__(
        self,
        variant: Variant,
        net: LoadedNet,
        think: int = 0,
        limits: Limits = NO_LIMITS,
    ) -> None:
        ruleset = ruleset_of(variant.game)
        own = game_module("players.master.{}.kernels", variant.game)
        self.library = library.load(
            (entries.__name__, ruleset.kernels, own.__name__), f"master for {ruleset.title}"
        )
        self.mind = mind = layout.allocate(own.Mind)
        row_list, nodes = compiled_variant(variant).state_rows, think + _SPARE_NODES
        restriction = limits.restriction
        hidden = [field for sight in limits.ignored for field in own.HIDDEN_BY[sight]]
        self._arrays = {
            "trial": _trial_block(variant, restriction),
            "blinkers": blinkers(variant, hidden),
            "row_list": row_list,
            "states": np.zeros((nodes, int(row_list["size"][0])), np.uint8),
            "nodes": layout.allocate(Node, nodes),
            "edges": layout.allocate(Edge, think * EDGES_KEPT + _SPARE_NODES * MOST_OPTIONS),
        }
        for field, array in self._arrays.items():
            mind[field] = array.ctypes.data
        mind["think"], mind["deepenings"] = think, own.DEEPENINGS
        mind["action_step"], mind["lane_numbers"] = ruleset.step("action"), np.arange(WIDTH)
        mind["minor_steps"] = _bits(ruleset, own.MINOR_STEPS)
        mind["harmless_steps"] = _bits(ruleset, own.HARMLESS_STEPS)
        # It must be shown a noble or royal that it has to choose.
        mind["blinkered_steps"] = ~_bits(ruleset, own.UNBLINKERED_STEPS) if hidden else 0
        own.fill_mind(mind)
        self._restriction = restriction
        if restriction:
            mind["restrict"] = restriction.choose
            mind["restriction"] = restriction.settings.ctypes.data
        self.use(net)

    def use(self, net: LoadedNet) -> None:
        self._net, self.mind["squeeze"] = net, net.squeeze
        self.mind["net"]["embeddings"] = net.embeddings.ctypes.data
        self.mind["net"]["head"] = net.head.ctypes.data

    @property
    def player(self) -> CompiledPlayer:
        rounds = max(_EXPANSIONS_BETWEEN_RETURNS // (1 + int(self.mind["think"][0])), 1)
        return CompiledPlayer(self.library.address("choose"), self.mind, self, rounds=rounds)


def _bits(ruleset: Ruleset, steps: Iterable[str]) -> int:
    return sum(1 << ruleset.step(name) for name in steps)


def _trial_block(variant: Variant, restriction: CompiledPlayer | None) -> Numbers:
    """Its decks hold stand-ins that nobody can afford, however many are drawn."""
    block = compiled_variant(variant, restriction.extension if restriction else None).new_blocks(1)
    printed, levels = block["house"]["printed"]["rows"][0], np.arange(LEVEL_COUNT)
    costs = slice(COST_ROW, COST_ROW + block["supply"].shape[1] - 1)
    printed[FACE_DOWN + levels, NUMBER_ROW] = FACE_DOWN + levels
    printed[FACE_DOWN + levels, LEVEL_ROW] = 1 + levels
    printed[FACE_DOWN + levels, costs] = MAX_COST
    deck = sorted(card["level"] for card in variant.components("cards"))
    block["secrets"]["cards"][..., : len(deck)] = np.array(deck) + (FACE_DOWN - 1)
    return block

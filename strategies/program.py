"""A bot that speaks the protocol of docs/bots.md. It needs only the standard library.

    splendor-sim simulate "exec:python strategies/program.py" random

It buys the best card that it can, and otherwise takes the tokens that the nearest card lacks.
"""

import json
import random
import sys


def lacking(view, slot):
    """For each kind of token, how many more the card in this slot needs."""
    held = zip(view["costs"][slot], view["bonuses"][0], view["tokens"][0], strict=False)
    return [max(cost - bonus - tokens, 0) for cost, bonus, tokens in held]


def worth(action, view, wanted):
    kinds = action["tokens"] or [view["board"][cell] for cell in action["cells"]]
    useful = sum(min(kinds.count(kind), count) for kind, count in enumerate(wanted))
    if action["kind"] == "buy":
        return 100 + view["card_points"][action["index"]]
    if action["kind"] == "return":
        return -useful
    if action["kind"] in ("reserve", "reserve_blind", "keep"):
        return -1
    return 3 * useful + len(kinds)


def choose(message, actions):
    view, legal = message["view"], message["legal"]
    slots = [slot for slot, card in enumerate(view["card_ids"]) if card >= 0]
    wanted = min((lacking(view, slot) for slot in slots), key=sum, default=[])
    random.Random(message["seed"]).shuffle(legal)  # So ties break the same way in every run.
    return max(legal, key=lambda number: worth(actions[number], view, wanted))


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        actions, answer = message["actions"], {"protocol": 1}
    else:
        answer = {"action": choose(message, actions)}
    print(json.dumps(answer), flush=True)

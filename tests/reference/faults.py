"""How the reference refuses a record."""

LAYOUT = "record"  # Stands in for a rule number when the fault is in the record's layout.


class IllegalGame(Exception):
    """`rule` is the rule broken; `turn` indexes `turns`, or is None for the set-up or result."""

    def __init__(self, rule, reason):
        super().__init__(rule, reason)
        self.rule = rule
        self.reason = reason
        self.turn = None

    def __str__(self):
        place = "set-up or result" if self.turn is None else f"turns[{self.turn}]"
        return f"{place}: {self.reason} ({self.rule})"


def require(condition, rule, reason):
    if not condition:
        raise IllegalGame(rule, reason)

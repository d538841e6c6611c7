"""The cases of a study, and the two sides of a paired test, as settings."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from splendor_sim.experiments.settings import COMPONENTS, SETTINGS, Layer, filled, layer_of
from splendor_sim.files.entries import Entry, refuse_repeats

MAX_CASES = 50
_LABELS = {"players": "{value} players", "strategy": "{value}", "against": "{value} opposite"}


@dataclass(frozen=True)
class CaseOutline:
    """A case before any level is filled in."""

    key: str | int | float
    label: str
    layer: Layer


def outlines(study: Entry) -> tuple[str, list[CaseOutline]]:
    """The setting that is varied, if there is one, and the cases."""
    if study["vary"] and study["cases"]:
        raise study["cases"].error("a study has vary or cases, not both")
    if study["vary"]:
        return _varied(study["vary"], study["label"])
    if study["label"]:
        raise study["label"].error("label names the values of vary, and this study has no vary")
    if not study["cases"]:
        return "", [CaseOutline("", "", {})]
    cases = study["cases"].table()
    if not 0 < len(cases) <= MAX_CASES:
        raise study["cases"].error(f"a study takes 1 to {MAX_CASES} cases, not {len(cases):,}")
    return "", [
        CaseOutline(name, entry.holding(name).line(), layer_of(entry.table(SETTINGS)))
        for name, entry in cases.items()
    ]


def _varied(vary: Entry, label: Entry) -> tuple[str, list[CaseOutline]]:
    layer = layer_of(vary.table(SETTINGS))
    if len(layer) != 1:
        raise vary.error("vary takes one setting, as in vary.players = [2, 3, 4]; or use cases")
    [(key, entry)] = layer.items()
    name, values = key.rpartition(".")[2], entry.items(MAX_CASES)
    usual = f"the {{value}} {key}" if key in COMPONENTS else _LABELS.get(key, f"{name} = {{value}}")
    if label and filled(label, value="") == label.line():
        raise label.error('label needs {value}, as in "a target of {value}"')
    cases = []
    for each in values:
        if isinstance(each.value, list) and key.startswith("rules."):
            each = each.holding(case_key(each.value))
        if not isinstance(each.value, str | int | float):
            raise each.error("vary takes a list of numbers or of words; or use cases")
        word = _shortened(each.value)
        text = filled(label, value=word) if label else usual.replace("{value}", word)
        cases.append(CaseOutline(each.value, text, {key: each}))
    refuse_repeats(values, [case.label for case in cases])
    return name, cases


def case_key(value: object) -> str:
    """A list of a value for each seat is known as it is typed in `--rule`."""
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _shortened(value: str | int | float) -> str:
    """A file is known by its stem."""
    path = PurePosixPath(str(value).replace("\\", "/"))
    return (
        path.stem
        if path.suffix.lower() in (".csv", ".json", ".xlsx", ".ods", ".toml", ".py")
        else str(value)
    )


def sides(study: Entry, cases: list[CaseOutline]) -> tuple[str, list[Layer]]:
    """What a paired test changes, and its two sides. Any other study has one side."""
    if not study["with"] and not study["without"]:
        if study["change"]:
            raise study["change"].error("change names a paired test, which needs with or without")
        return "", [{}]
    layers = [layer_of(study[side].table(SETTINGS)) for side in ("with", "without")]
    for key, entry in (layers[0] | layers[1]).items():
        if any(key in case.layer for case in cases):
            raise entry.error(f"{key} is set both by a case and by with or without")
    return study["change"].line() or "the change", layers

"""Reads an author's `answer`, `claims` and `yes_if`, and finds what each placeholder stands for."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from splendor_sim.errors import unknown
from splendor_sim.experiments.first_moves import KINDS
from splendor_sim.experiments.model import Claim, Reference, Statement, Study
from splendor_sim.files.entries import Entry

MAX_CLAIMS = 20
RANKS = ("is best", "may be best")
_WORDS = {
    "place": ("best", "second", "worst"),
    "side": ("with", "without", "published"),
    "form": ("name", "range", "loss"),
}
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_TERM = r"\{[^{}]*\}|[-+]?\d+(?:\.\d+)?%?"
_COMPARISON = re.compile(rf"({_TERM})(?: *[<>~] *(?:{_TERM}))+")
_RANKING = re.compile(rf"\{{([^{{}}]*)\}} +({'|'.join(RANKS)})")


def statement_of(block: Entry, study: Study, studies: Mapping[str, Study]) -> Statement:
    """`studies` are all those of the file, by name."""
    answer, text = block["answer"], block["answer"].line()
    if answer and block["yes_if"]:
        raise block["yes_if"].error("a study has answer or yes_if, not both")
    claims = block["claims"].items(MAX_CLAIMS)
    if re.match(r"(yes|no)\b", text, re.IGNORECASE) and not claims:
        raise answer.error('a yes or a no needs claims to rest on, as in ["{win_rate} > 0"]')
    pieces = _PLACEHOLDER.split(text)
    if re.search("[{}]", "".join(pieces[::2])):
        raise answer.error("answer has a { or a } without its partner")
    references = [_reference(answer, each, study, studies) for each in pieces[1::2]]
    _refuse_typed_figures(answer, pieces[::2], [study, *(studies[r.study] for r in references)])
    return Statement(
        tuple(pieces[::2]),
        tuple(references),
        tuple(claim for entry in claims for claim in _claims(entry, study, studies)),
        tuple(
            c for each in block["yes_if"].items(MAX_CLAIMS) for c in _claims(each, study, studies)
        ),
    )


def _refuse_typed_figures(answer: Entry, words: list[str], cited: list[Study]) -> None:
    """A number may be typed if it is a setting, which the question or a case then has too."""
    named = [study.question + " " + study.description for study in cited]
    named += [case.label for study in cited for case in study.levels[0].cases]
    named += [level.name for study in cited for level in study.levels]
    named += [" ".join(KINDS) for study in cited if study.kind == "openings"]
    allowed = set(_NUMBER.findall(" ".join(named)))
    for number in _NUMBER.findall(" ".join(words)):
        if number not in allowed:
            raise answer.error(
                f"{number} is typed by hand, and is not in the question, the description or a "
                f"case's name; use a placeholder, such as {{{cited[0].measures[0].key}}}"
            )


def _claims(entry: Entry, study: Study, studies: Mapping[str, Study]) -> list[Claim]:
    """A chain such as `1% < {x} < 5%` gives one for each link."""
    text = entry.line()
    if match := _RANKING.fullmatch(text):
        reference = _reference(entry, match[1], study, studies)
        _require_ranks(entry, reference, studies[reference.study])
        return [Claim(text, entry.place, reference, match[2], 0.0)]
    if not _COMPARISON.fullmatch(text):
        raise entry.error(
            'a claim compares with <, > or ~, as in "{win_rate} > 5%", or is "{CASE} is best" or '
            '"{CASE} may be best"'
        )
    typed, claims = re.findall(_TERM, text), []
    signs = re.findall("[<>~]", _PLACEHOLDER.sub("", text))
    terms = [
        _reference(entry, each[1:-1], study, studies)
        if each.startswith("{")
        else float(each.removesuffix("%")) / (100 if each.endswith("%") else 1)
        for each in typed
    ]
    for (left, right), sign, words in zip(pairwise(terms), signs, pairwise(typed), strict=True):
        if not isinstance(left, Reference):
            left, right, sign, words = (
                right,
                left,
                {"<": ">", ">": "<"}.get(sign, sign),
                words[::-1],
            )
        if not isinstance(left, Reference):
            raise entry.error("a claim cannot compare two numbers; one side must be a {figure}")
        is_count = left.measure.scale == "count"
        if isinstance(right, float) and right and words[1].endswith("%") == is_count:
            how = "a count, so leave out the %" if is_count else f"a share, so write {words[1]}%"
            raise entry.error(f"{words[0]} is {how}")
        claims.append(Claim(text, entry.place, left, sign, right))
    return claims


def _reference(entry: Entry, text: str, study: Study, studies: Mapping[str, Study]) -> Reference:
    """What the words leave unsaid is the first: level, case and measure."""
    words = [word.strip() for word in text.split("|")]
    if words[0].startswith("@"):
        name = words.pop(0)[1:]
        measured = {key: each for key, each in studies.items() if each.measures}
        if name not in measured:
            raise unknown("study", name, measured, entry.place)
        study = studies[name]
    measures = {measure.key: measure for measure in study.measures}
    cases = {
        str(name): c.label for c in study.levels[0].cases for name in (c.label, c.key) if c.label
    }
    meanings: dict[str, tuple[str, object]] = {
        **{word: (field, word) for field, group in _WORDS.items() for word in group},
        **{each.who: ("who", each.who) for each in study.published},
        **{key: ("measure", measure) for key, measure in measures.items()},
        **{name: ("case", label) for name, label in cases.items()},
        **{kind: ("case", kind) for kind in KINDS if study.kind == "openings"},
        **{level.name: ("level", level.name) for level in study.levels if level.name},
    }
    # The names of cards, nobles and royals are looked up among the figures, once those exist.
    has_own_cases = study.kind == "cards" or any(each.has_own_cases for each in study.measures)
    said: dict[str, object] = {}
    for word in words:
        if word not in meanings and not (has_own_cases and word):
            raise unknown("word", word, meanings, f"{entry.place}: in {{{text}}}")
        field, value = meanings.get(word, ("case", word))
        if field in said or {field, *said} >= {"case", "place"}:
            raise entry.error(f"{{{text}}} says one thing twice, with {word!r}")
        said[field] = value
    first = Reference(text, entry.place, study.name, study.levels[0].name, study.measures[0])
    reference = replace(first, **said)  # type: ignore[arg-type]
    if reference.who:
        reference = replace(reference, side="published")
    if reference.place:
        _require_ranks(entry, replace(reference, measure=study.measures[0]), study)
    if reference.side in ("with", "without") and not study.change:
        raise entry.error(f"{{{text}}} needs a paired test, and {study.name} is none")
    if reference.side == "published" and not reference.published_in(study):
        raise entry.error(f"{{{text}}}: {study.name} has no such published figure")
    return reference


def _require_ranks(entry: Entry, reference: Reference, study: Study) -> None:
    if not study.seek or (study.kind != "cards" and reference.measure is not study.measures[0]):
        raise entry.error(f"{{{reference.text}}} needs a ranking, by seek, of the first measure")

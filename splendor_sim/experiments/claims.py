"""An author's `answer`, `claims` and `yes_if`: reading them, and holding them against the data."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.errors import unknown
from splendor_sim.experiments.estimates import (
    Figure,
    Results,
    overlap,
    ranked,
    similar,
)
from splendor_sim.experiments.file_format import Setting
from splendor_sim.experiments.model import Claim, Placeholder, Statement, Study
from splendor_sim.experiments.openings import KINDS
from splendor_sim.experiments.wording import TOO_CLOSE, bare, name_of, ranged, unit_of
from splendor_sim.files.toml import Place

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
_PLACES = {"best": slice(0, 1), "second": slice(1, 2), "worst": slice(-1, None)}
_TYPED_PRECISION = 0.0005
"""How near a typed share must be to an even one to mean it, so that 33.3% is a third."""


def read_statement(block: Setting, study: Study, studies: Mapping[str, Study]) -> Statement:
    """Reads what the author says in one `[[study]]`. `studies` are all the file's, by name."""
    given, text, at = block.entries(), block.value.answer or "", block.at["answer"]
    if text and "yes_if" in given:
        raise given["yes_if"].at.error("a study has answer or yes_if, not both")
    if re.match(r"(yes|no)\b", text, re.IGNORECASE) and "claims" not in given:
        raise at.error('a yes or a no needs claims to rest on, as in ["{win_rate} > 0"]')
    pieces = _PLACEHOLDER.split(text) if text else []
    words = " ".join(pieces[::2])
    if re.search("[{}]", words):
        raise at.error("answer has a { or a } without its partner")
    quoted = [_placeholder(each, at, study, studies) for each in pieces[1::2]]
    _refuse_typed_figures(words, at, [study, *(studies[each.study] for each in quoted)])
    pieces[1::2] = quoted

    def claims(key: str) -> tuple[Claim, ...]:
        typed = given[key].items() if key in given else []
        return tuple(claim for each in typed for claim in _claims(*each, study, studies))

    return Statement(tuple(pieces), claims("claims"), claims("yes_if"))


def _refuse_typed_figures(words: str, at: Place, cited: list[Study]) -> None:
    """Refuses a number typed into an answer, which would go stale, unless it names a setting."""
    named = [study.question + " " + study.description for study in cited]
    named += [case.label for study in cited for case in study.levels[0].cases]
    named += [level.name for study in cited for level in study.levels]
    named += [" ".join(KINDS) for study in cited if study.kind == "openings"]
    allowed = set(_NUMBER.findall(" ".join(named)))
    for number in _NUMBER.findall(words):
        if number not in allowed:
            raise at.error(
                f"{number} is typed by hand, and is not in the question, the description or a "
                f"case's name; use a placeholder, such as {{{cited[0].measures[0].key}}}"
            )


def _claims(text: str, at: Place, study: Study, studies: Mapping[str, Study]) -> Iterator[Claim]:
    """Parses a claim. A chain such as `1% < {x} < 5%` gives a `Claim` for each link."""
    if match := _RANKING.fullmatch(text):
        case = _placeholder(match[1], at, study, studies)
        _require_ranking(case, at, studies[case.study])
        yield Claim(text, str(at), case, match[2], 0.0)
        return
    if not _COMPARISON.fullmatch(text):
        raise at.error(
            'a claim compares with <, > or ~, as in "{win_rate} > 5%", or is "{CASE} is best" or '
            '"{CASE} may be best"'
        )

    def term(typed: str) -> Placeholder | float:
        if typed.startswith("{"):
            return _placeholder(typed[1:-1], at, study, studies)
        return float(typed.removesuffix("%")) / (100 if typed.endswith("%") else 1)

    signs = re.findall("[<>~]", _PLACEHOLDER.sub("", text))
    for (first, second), sign in zip(pairwise(re.findall(_TERM, text)), signs, strict=True):
        if not first.startswith("{"):
            first, second, sign = second, first, {"<": ">", ">": "<"}.get(sign, sign)
        left, right = term(first), term(second)
        if not isinstance(left, Placeholder):
            raise at.error("a claim cannot compare two numbers; one side must be a {figure}")
        is_count = left.measure.scale == "count"
        if isinstance(right, float) and right and second.endswith("%") == is_count:
            how = "a count, so leave out the %" if is_count else f"a share, so write {second}%"
            raise at.error(f"{first} is {how}")
        yield Claim(text, str(at), left, sign, right)


def _placeholder(text: str, at: Place, study: Study, studies: Mapping[str, Study]) -> Placeholder:
    """Parses the words between braces. A level, case or measure that they omit is the first."""
    words = [word.strip() for word in text.split("|")]
    if words[0].startswith("@"):
        name = words.pop(0)[1:]
        measured = {key: each for key, each in studies.items() if each.measures}
        if name not in measured:
            raise unknown("study", name, measured, str(at))
        study = studies[name]
    cases = {name: c.label for c in study.levels[0].cases for name in (c.label, c.key) if c.label}
    meanings: dict[str, tuple[str, object]] = {
        **{word: (field, word) for field, group in _WORDS.items() for word in group},
        **{each.who: ("who", each.who) for each in study.published},
        **{measure.key: ("measure", measure) for measure in study.measures},
        **{name: ("case", label) for name, label in cases.items()},
        **{kind: ("case", kind) for kind in KINDS if study.kind == "openings"},
        **{level.name: ("level", level.name) for level in study.levels if level.name},
    }
    # The names of cards, nobles and royals are looked up among the figures, once those exist.
    has_own_cases = study.kind == "cards" or any(each.has_own_cases for each in study.measures)
    said: dict[str, object] = {}
    for word in words:
        if word not in meanings and not (has_own_cases and word):
            raise unknown("word", word, meanings, f"{at}: in {{{text}}}")
        field, value = meanings.get(word, ("case", word))
        if field in said or {field, *said} >= {"case", "place"}:
            raise at.error(f"{{{text}}} says one thing twice, with {word!r}")
        said[field] = value
    first = Placeholder(text, str(at), study.name, study.levels[0].name, study.measures[0])
    found = replace(first, **said)  # type: ignore[arg-type]
    if found.who:
        found = replace(found, side="published")
    if found.place:
        _require_ranking(replace(found, measure=study.measures[0]), at, study)
    if found.side in ("with", "without") and not study.change:
        raise at.error(f"{{{text}}} needs a paired test, and {study.name} is none")
    if found.side == "published" and not found.published_in(study):
        raise at.error(f"{{{text}}}: {study.name} has no such published figure")
    return found


def _require_ranking(case: Placeholder, at: Place, study: Study) -> None:
    if not study.seek or (study.kind != "cards" and case.measure is not study.measures[0]):
        raise at.error(f"{{{case.text}}} needs a ranking, by seek, of the first measure")


def _figure(placeholder: Placeholder, results: Results) -> Figure | None:
    """The figure that a placeholder picks, or None if the games gave no such case."""
    result = results[placeholder.study]
    figures = result.of(placeholder.level, placeholder.measure)
    if placeholder.place:
        order = ranked(figures) or ranked(result.of(placeholder.level, result.study.measures[0]))
        picked = [each.case for each in order[_PLACES[placeholder.place]]]
        figures = [each for each in figures if each.case in picked]
    elif placeholder.case:
        cases = [each.case for each in figures]
        if placeholder.case not in cases and result.study.kind != "openings":
            raise unknown("case", placeholder.case, cases, placeholder.written_at)
        figures = [each for each in figures if each.case == placeholder.case]
    return figures[0] if figures else None


def _estimate(placeholder: Placeholder, results: Results) -> Estimate | None:
    """The value and interval that a placeholder stands for, or None if it never happened."""
    found = _figure(placeholder, results)
    if placeholder.side == "published":
        published = placeholder.published_in(results[placeholder.study].study)
        estimate = published.estimate if published else None
    elif found and found.arms and placeholder.side:
        estimate = found.arms[placeholder.side == "without"]
    else:
        estimate = found.estimate if found else None
    return -estimate if estimate and placeholder.form == "loss" else estimate


def filled_in(placeholder: Placeholder, results: Results, with_range: bool = False) -> str:
    """The text that takes a placeholder's place. A bare value drops a plus, but never a minus."""
    found, estimate = _figure(placeholder, results), _estimate(placeholder, results)
    if placeholder.form == "name" and found and not with_range:
        return name_of(found) or placeholder.level or placeholder.measure.noun
    if estimate is None:
        return "unknown"
    unit = unit_of(placeholder.measure, bool(found and found.arms and not placeholder.side))
    if with_range or placeholder.form == "range":
        return ranged(estimate, unit, "points" if unit == "points" else "")
    return bare(estimate, unit).removeprefix("+")


def holds(claim: Claim, results: Results) -> bool | None:
    """Whether the data support a claim, or None if it is too close to call."""
    found, left = _figure(claim.left, results), _estimate(claim.left, results)
    if found is None or left is None:
        return None
    if claim.relation in RANKS:
        figures = results[claim.left.study].of(claim.left.level, claim.left.measure)
        is_alone = sum(each.contender for each in figures) == 1
        return found.contender and (is_alone or claim.relation == "may be best" or None)
    is_own_test = False
    if isinstance(claim.right, Placeholder):
        if (right := _estimate(claim.right, results)) is None:
            return None
    else:
        # 50% of two players means a fair share, which is less if some games had no winner.
        even = found.null if found.even_share is None else found.even_share
        is_near = even is not None and abs(claim.right - even) <= _TYPED_PRECISION * bool(even)
        is_own_test = is_near and not claim.left.side
        number = (found.null or 0.0) if is_own_test else claim.right
        right = Estimate(number, number, number)
    if claim.relation == "~":
        return similar(left, right, claim.left.measure) or overlap(left, right)
    if overlap(left, right) or (is_own_test and not found.sign):
        return None
    return (left.value > right.value) == (claim.relation == ">")


def unsupported(results: Results) -> Iterator[str]:
    """A line for each thing that a file's author says and the data do not support."""
    for name, result in results.items():
        yield from _unsupported(name, result.study.statement, results)


def _unsupported(name: str, statement: Statement, results: Results) -> Iterator[str]:
    for each in statement.quoted:
        if _estimate(each, results) is None:
            yield f"{each.written_at}: {name} speaks of {{{each.text}}}, which never happened"
    for claim in statement.claims:
        if not (verdict := holds(claim, results)):
            facts = [
                f"{{{each.text}}} is {filled_in(each, results, with_range=True)}"
                for each in claim.placeholders
            ]
            if claim.relation in RANKS:
                order = ranked(results[claim.left.study].of(claim.left.level, claim.left.measure))
                facts += [f"{each.case} may be best" for each in order if each.contender][:3]
            how = "false" if verdict is False else TOO_CLOSE
            said = f'{claim.written_at}: {name} claims "{claim.text}"'
            yield f"{said}, which is {how}: {'; '.join(facts)}"

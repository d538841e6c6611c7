import pytest

from splendor_sim.errors import unknown


@pytest.mark.parametrize(
    ("word", "valid", "hint"),
    [
        ("Thread", ["threads", "dask"], "did you mean 'threads'?"),
        ("loky", ["threads", "dask"], "the choices are dask, threads"),
        ("zzzzzzz1", [f"word{number}" for number in range(1, 100, 7)], "did you mean 'word1'?"),
        ("any", [], "there are none"),
    ],
)
def test_an_unknown_word_gets_the_nearest_or_else_the_choices(word, valid, hint):
    assert str(unknown("thing", word, valid, "here")) == f"here: unknown thing {word!r}; {hint}"

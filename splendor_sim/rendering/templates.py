"""Filling in the HTML templates of reports and of the replay page."""

from typing import Any

from splendor_sim.notation.wording import LETTERS


def fill(template: str, package: str = __package__, **values: Any) -> str:
    """Templates are in the `assets` of `package`, and can use those of this package."""
    import jinja2

    loaders = [jinja2.PackageLoader(each, "assets") for each in (package, __package__)]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals["letters"] = LETTERS
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = environment.get_template(template).render(values)
    # In ASCII, the page survives being piped through a terminal of any encoding.
    return page.encode("ascii", "xmlcharrefreplace").decode("ascii")

"""The HTML that the report and the pages share. Jinja escapes everything that is put into it."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from gesture.batch.records import printable
from gesture.evaluation.phrases import EXPLANATIONS, NOBODY, count, decimal, percent, thresholds_explained


def render(template: str, **values: object) -> str:
    return _printable(_environment().get_template(template).render(values))


def part(macro: str, *arguments: object, **named: object) -> str:
    """The HTML of one macro in parts.html."""
    return _printable(getattr(_environment().get_template("parts.html").module, macro)(*arguments, **named))


def parts_style() -> str:
    folder = files(__package__) / "templates"
    return "".join((folder / name).read_text(encoding="utf-8") for name in ("parts.css", "svm.css"))


def _printable(html: str) -> str:
    # A file name need not be valid Unicode.
    return html.encode(errors="replace").decode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,  # HTML is a subclass
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": percent,
        "confidence": "{:.0%}".format,
        "decimal": decimal,
        "setting": lambda value: f"{float(f'{value:.3g}'):g}".replace("inf", "∞"),
        "signed": lambda value, places=2: f"{value:+.{places}f}".replace("-", "−"),
        "count": count,
        "number": "{:,}".format,
    }
    environment.globals |= {
        "explanations": EXPLANATIONS,
        "nobody": NOBODY,
        "thresholds_explained": thresholds_explained,
    }
    return environment

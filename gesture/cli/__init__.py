"""The `gesture` command. Each subcommand imports what is heavy inside its function, so start-up is quick."""

import sys
from collections.abc import Sequence
from typing import Any

import typer
from typer.core import TyperCommand

from gesture.cli import app, classify, evaluate, render, train, watch
from gesture.cli.options import orderly_stop, reported_errors, show_version
from gesture.remedies import worded_for
from gesture.urls import refuse_url

# Typer would quote an argument too many, which may be a URL with a password.
_OWN_REFUSAL = {"allow_extra_args": True}
_TAKE_A_URL = ("source", "camera")


class _Command(TyperCommand):
    """Refuses a URL in the wrong place, before a usage error can quote it or a file be named after it."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given, extra, _ = self.make_parser(ctx).parse_args(list(args))
        for value in (extra, *(value for name, value in given.items() if name not in _TAKE_A_URL)):
            for word in value if isinstance(value, list | tuple) else [value]:
                refuse_url(str(word))
        return super().parse_args(ctx, args)


cli = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
cli.callback(help="Read the digits 1 to 5 from a raised hand, in depth or colour frames.")(show_version)
cli.command(cls=_Command)(classify.classify)
cli.command(cls=_Command, context_settings=_OWN_REFUSAL)(watch.watch)
cli.command(cls=_Command)(train.train)
cli.command(cls=_Command)(evaluate.evaluate)
cli.command(cls=_Command, context_settings=_OWN_REFUSAL)(app.app)
cli.command(cls=_Command)(render.render)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Exits with 0, with 1 if some input failed, or with 2 if nothing could start."""
    with worded_for("command"), reported_errors(), orderly_stop():
        for command in (sys.argv[1:] if arguments is None else arguments)[:1]:
            refuse_url(command)
        cli(arguments, prog_name="gesture")

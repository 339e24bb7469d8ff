"""The `gesture` command. Each subcommand imports what is heavy inside its function, so start-up is quick."""

from collections.abc import Sequence

import typer

from gesture.cli import app, classify, evaluate, render, train, watch
from gesture.cli.options import reported_errors, show_version

# Typer would quote an argument too many, which may be a URL with a password.
_OWN_REFUSAL = {"allow_extra_args": True}

cli = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
cli.callback(help="Read the digits 1 to 5 from a raised hand, in depth or colour frames.")(show_version)
cli.command()(classify.classify)
cli.command(context_settings=_OWN_REFUSAL)(watch.watch)
cli.command()(train.train)
cli.command()(evaluate.evaluate)
cli.command(context_settings=_OWN_REFUSAL)(app.app)
cli.command()(render.render)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Exits with 0, with 1 if some input failed, or with 2 if nothing could start."""
    with reported_errors():
        cli(arguments, prog_name="gesture")

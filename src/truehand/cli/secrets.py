"""`truehand secrets`: passwords that tasks know only by name."""

import sys
from typing import Annotated

import typer

from truehand.cli.output import say, say_json

app = typer.Typer(help="Keep passwords in the system's keyring, to be typed as {secret:NAME}.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", help="Letters, digits, _ and -.", show_default=False)]


@app.command("set")
def set_secret(name: Name) -> None:
    """Store a secret. It is asked for, or read from stdin, so that it is in no shell history."""
    from truehand.safety import vault

    vault.canonical(name)
    is_asked = sys.stdin.isatty()
    vault.put(name, typer.prompt("Secret", hide_input=True, err=True) if is_asked else sys.stdin.read(100_000))
    say(f"Stored. Write {{secret:{name}}} wherever it is to be typed.")


@app.command("list")
def list_secrets(as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False) -> None:
    """Each secret's name, where it is kept, and where it may be typed. Never its value."""
    from truehand.safety import vault

    secrets = vault.listed()
    if as_json:
        say_json([secret._asdict() for secret in secrets])
        return
    for name, source, places in secrets:
        say(f"{name:<24} {source:<12} {'approved for ' + ', '.join(places) if places else ''}".rstrip())
    if not secrets:
        say("No secrets yet. Add one with: truehand secrets set NAME")


@app.command()
def delete(name: Name) -> None:
    """Remove a secret from the keyring, and forget where it was approved."""
    from truehand.safety import vault

    vault.delete(name)
    if any(secret.name == vault.canonical(name) for secret in vault.listed()):
        say(f"Its approvals are forgotten, but {vault.variable(name)} still gives {name}. Unset it.")
    else:
        say(f"Deleted {name}.")

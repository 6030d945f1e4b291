"""`python -m unilemma.synthetic FOLDER` writes the demo's files into a new folder."""

from pathlib import Path

import click

from unilemma.synthetic.formats import PARTS, write_part


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", default=1, show_default=True)
def main(folder: Path, seed: int) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise click.ClickException(f"{folder} is not empty.")
    folder.mkdir(parents=True, exist_ok=True)
    for part in PARTS:
        click.echo(write_part(folder, part, seed), err=True)


main()

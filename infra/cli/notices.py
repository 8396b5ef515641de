"""`notice add`, `list` and `end`: closures that the operator posts."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from infra.cli.console import Problem, note
from infra.cli.deployed import deployed_stack
from infra.cli.doctor import DEFAULT_STACK, RegionOption, StackOption
from infra.cli.options import DemoOption, SceneOption, local_stack
from trailtext.errors import TrailTextError

if TYPE_CHECKING:
    from infra.aws.notices import NoticeBoard
    from trailtext.sources.notices import Notice

commands = typer.Typer(help="Closures that you post yourself, where no feed has them.")


@commands.command()
def add(
    source: Annotated[str, typer.Option(metavar="NAME", help="Who says that it is closed.")],
    until: Annotated[datetime, typer.Option(formats=["%Y-%m-%d"], help="Its last day.")],
    place: Annotated[
        str | None, typer.Argument(help='"PCT miles 1420-1435", or a place with --radius.')
    ] = None,
    title: Annotated[str, typer.Option(metavar="NAME", help="What it is called.")] = "Closure",
    radius: Annotated[
        float | None, typer.Option(metavar="MILES", min=0.05, max=50, help="Close all this near.")
    ] = None,
    area: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The closed area, as GeoJSON.")
    ] = None,
    stack: StackOption = DEFAULT_STACK,
    region: RegionOption = None,
    demo: DemoOption = False,
    scene: SceneOption = None,
) -> None:
    """Post a closure. Hikers are told of it within a minute, and watches at their next check."""
    if (place is None) == (area is None) or (area and radius):
        raise Problem("Give either a place, or a file with --area.")
    with _board(stack, region, demo, scene) as board:
        ground = board.ground_in(area) if area else board.ground_at(place or "", radius)
        typer.echo(_line(board.add(ground, title, source, until.date())))


@commands.command("list")
def list_(
    stack: StackOption = DEFAULT_STACK,
    region: RegionOption = None,
    demo: DemoOption = False,
    scene: SceneOption = None,
) -> None:
    """Show those that are in force."""
    with _board(stack, region, demo, scene) as board:
        typer.echo("\n".join(map(_line, board.standing())) or "No notice is in force.")


@commands.command()
def end(
    number: Annotated[int, typer.Argument(help="As `notice list` shows it.")],
    stack: StackOption = DEFAULT_STACK,
    region: RegionOption = None,
    demo: DemoOption = False,
    scene: SceneOption = None,
) -> None:
    """Take one down before its last day."""
    with _board(stack, region, demo, scene) as board:
        board.end(number)
    typer.echo(f"Notice {number} has ended.")


@contextmanager
def _board(
    stack: str, region: str | None, demo: bool, scene: Path | None
) -> Iterator["NoticeBoard"]:
    from functions import _aws
    from infra.aws.notices import NoticeBoard

    try:
        if demo or scene:
            with local_stack(demo, scene) as local:
                yield NoticeBoard(local.table, local.bucket, _aws.now())
            note("Nothing is kept: each local run starts with no notice.")
        else:
            with deployed_stack(stack, region) as found, NoticeBoard.of(*found) as board:
                yield board
    except TrailTextError as error:
        raise Problem(str(error)) from None


def _line(notice: "Notice") -> str:
    about = f"{notice.title}: {notice.place}, to {notice.last_day}"
    return f"{notice.number}. {about}. Source: {notice.source}"

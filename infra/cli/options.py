"""The options that commands share, and the local stack that they describe."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from infra.cli.console import Problem, progress

if TYPE_CHECKING:
    from infra.local.scenes.scene import Scene
    from infra.local.stack import LocalStack


class Brain(StrEnum):
    RULES = "rules"
    CLAUDE = "claude"


DemoOption = Annotated[bool, typer.Option("--demo", help="Use the built-in, invented scene.")]
SceneOption = Annotated[
    Path | None, typer.Option("--scene", metavar="FILE", help="Use a scene file's data.")
]
OutOption = Annotated[Path, typer.Option("--out", metavar="DIR", help="Where maps are saved.")]
BrainOption = Annotated[
    Brain | None,
    typer.Option("--brain", help="By default, Claude if ANTHROPIC_API_KEY is set."),
]
DEFAULT_OUT = Path("maps")


@contextmanager
def local_stack(
    demo: bool, scene_file: Path | None, brain: Brain | None = None
) -> Iterator["LocalStack"]:
    if demo and scene_file:
        raise Problem("Give --demo or --scene, not both.")
    if brain is Brain.CLAUDE and not os.environ.get("ANTHROPIC_API_KEY"):
        raise Problem("--brain claude needs ANTHROPIC_API_KEY to be set.")
    with ExitStack() as running:
        with progress("Starting"):
            # Imported here so that --help and a mistyped option answer at once.
            from infra.local.prepared import prepared_feeds
            from infra.local.stack import LocalStack

            scene = _scene(demo, scene_file)
            settings = {"TRAILTEXT_BRAIN": brain.value} if brain else {}
            stack = running.enter_context(LocalStack(scene, settings))
            if scene:
                running.enter_context(prepared_feeds(scene, stack))
        yield stack


def _scene(demo: bool, scene_file: Path | None) -> "Scene | None":
    from infra.local.scenes.demo import demo_scene
    from infra.local.scenes.scene import BadScene, load_scene

    try:
        return load_scene(scene_file) if scene_file else demo_scene() if demo else None
    except BadScene as error:
        raise Problem(str(error)) from None

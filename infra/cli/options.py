"""The options that commands share, and the local stack that they describe."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from infra.cli.console import Problem, progress, warn
from trailtext.errors import Invalid
from trailtext.trails.route_files.unwrapping import FORMATS, MAX_FILE_BYTES

if TYPE_CHECKING:
    from infra.local.scenes.scene import Scene
    from infra.local.stack import LocalStack
    from trailtext.trails.route_files.course import Course


class Brain(StrEnum):
    RULES = "rules"
    CLAUDE = "claude"


DemoOption = Annotated[bool, typer.Option("--demo", help="Use the built-in, invented scene.")]
SceneOption = Annotated[
    Path | None, typer.Option("--scene", metavar="FILE", help="Use a scene file's data.")
]
OutOption = Annotated[Path, typer.Option("--out", metavar="DIR", help="Where maps are saved.")]
RouteOption = Annotated[
    Path | None,
    typer.Option("--route", metavar="FILE", help=f'A {FORMATS} file: "my route".'),
]
BrainOption = Annotated[
    Brain | None,
    typer.Option("--brain", help="By default, Claude if it has a key."),
]
DEFAULT_OUT = Path("maps")


def has_model_key() -> bool:
    """A local run has no AWS credentials, so Bedrock needs a key too."""
    from functions._claude import BEDROCK_KEY, BrainSettings

    uses_bedrock = BrainSettings.from_environment().uses_bedrock
    return bool(os.environ.get(BEDROCK_KEY if uses_bedrock else "ANTHROPIC_API_KEY"))


def check_brain(brain: Brain | None) -> None:
    # The key first, so that a bad setting ends the run here and not inside a function.
    if not has_model_key() and brain is Brain.CLAUDE:
        raise Problem(
            "--brain claude needs ANTHROPIC_API_KEY to be set, "
            "or with TRAILTEXT_BEDROCK, AWS_BEARER_TOKEN_BEDROCK."
        )


@contextmanager
def local_stack(
    demo: bool,
    scene_file: Path | None,
    brain: Brain | None = None,
    course: "Course | None" = None,
    aws_port: int = 0,
) -> Iterator["LocalStack"]:
    check_brain(brain)
    with ExitStack() as running:
        with progress("Starting"):
            # Imported here so that --help and a mistyped option answer at once.
            from infra.local.prepared import prepared_feeds
            from infra.local.stack import LocalStack

            scene = chosen_scene(demo, scene_file)
            settings = {"TRAILTEXT_BRAIN": brain.value} if brain else {}
            stack = running.enter_context(LocalStack(scene, settings, aws_port))
            if course:
                stack.save_route(course, stack.conversation_id())
            if scene:
                running.enter_context(prepared_feeds(scene, stack))
        yield stack


def read_route(path: Path | None) -> "Course | None":
    if path is None:
        return None
    from trailtext.trails.route_files.course import read_course

    try:
        with path.open("rb") as file:
            course = read_course(file.read(MAX_FILE_BYTES + 1), path.name)
    except OSError as error:
        raise Problem(f"Cannot read the route {path}: {error.strerror}.") from None
    except Invalid as error:
        raise Problem(f"Cannot use the route {path}. {error}") from None
    for sentence in course.omissions.in_words():
        warn(f"{path}: {sentence}")
    return course


def chosen_scene(demo: bool, scene_file: Path | None) -> "Scene | None":
    if demo and scene_file:
        raise Problem("Give --demo or --scene, not both.")
    from infra.local.scenes.demo import demo_scene
    from infra.local.scenes.network import network_objects
    from infra.local.scenes.scene import BadScene, load_scene

    try:
        if not scene_file:
            return demo_scene() if demo else None
        scene = load_scene(scene_file)
        network_objects(scene)  # a large one would outlast a request's deadline
        return scene
    except BadScene as error:
        raise Problem(str(error)) from None

"""`serve`: the service on this computer, with a phone in the browser."""

import errno
import signal
from contextlib import ExitStack, suppress
from threading import Event
from typing import Annotated

import typer

from infra.cli.console import Problem, note
from infra.cli.options import (
    BrainOption,
    DemoOption,
    RouteOption,
    SceneOption,
    local_stack,
    read_route,
)


def serve(
    demo: DemoOption = False,
    scene: SceneOption = None,
    route: RouteOption = None,
    brain: BrainOption = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    aws_port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="Also stand in for AWS here, for `sam local invoke`."),
    ] = None,
) -> None:
    """Show a phone in the browser, on this computer only."""
    course = read_route(route)
    from infra.local.phone.app import PhoneApp
    from infra.local.phone.handsets import Handsets
    from infra.local.sam_local import offer_to_sam
    from infra.local.server import serving

    with ExitStack() as running:
        try:
            stack = running.enter_context(local_stack(demo, scene, brain, aws_port=aws_port or 0))
            url = running.enter_context(serving(PhoneApp(Handsets(stack, course)), port))
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise
            options = f"--port {port}" + (f" or --aws-port {aws_port}" if aws_port else "")
            raise Problem(f"Cannot listen on {options}: {error.strerror}.") from None
        if aws_port:
            note(offer_to_sam(stack))
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            print(f"Open {url}", flush=True)
            note("Ctrl-C stops it, and everything is forgotten.")
            Event().wait()

"""What a local run leaves behind: its maps, and whether it worked."""

from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from infra.cli.console import Problem

if TYPE_CHECKING:
    from infra.local.stack import LocalStack
    from trailtext.tools.call import Step

OFFLINE = "Live data could not be reached. Check the network, or try it offline with --demo."


def save_map(jpeg: bytes, out: Path) -> Path:
    path = out.absolute() / f"map-{sha256(jpeg).hexdigest()[:8]}.jpg"
    try:
        out.mkdir(parents=True, exist_ok=True)
        path.write_bytes(jpeg)
    except OSError as error:
        raise Problem(f"Cannot save the map in {out}: {error.strerror}.") from None
    return path


def is_offline(stack: "LocalStack", steps: list["Step"]) -> bool:
    statuses = {step.outcome.status for step in steps}
    return stack.scene is None and "unavailable" in statuses and "ok" not in statuses


def check_run(stack: "LocalStack", steps: list["Step"]) -> None:
    if stack.router.crashes:
        raise Problem(f"A function failed: {stack.router.crashes[0]}")
    if is_offline(stack, steps):
        raise Problem(OFFLINE)

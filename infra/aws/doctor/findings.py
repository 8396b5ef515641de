"""What a check found."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from infra.aws.deploy.account import Blocked, explained


@dataclass(frozen=True)
class Diagnosis:
    verdict: Literal["pass", "warn", "fail"]  # with a warning the line works, but not at its best
    subject: str
    detail: str
    fix: str = ""


def passed(subject: str, detail: str) -> Diagnosis:
    return Diagnosis("pass", subject, detail)


def warned(subject: str, detail: str, fix: str) -> Diagnosis:
    return Diagnosis("warn", subject, detail, fix)


def failed(subject: str, detail: str, fix: str) -> Diagnosis:
    return Diagnosis("fail", subject, detail, fix)


def checking(subject: str, check: Callable[[], Iterable[Diagnosis]]) -> Iterator[Diagnosis]:
    """A check that cannot be made has failed, and the others go on."""
    try:
        with explained():
            yield from check()
    except Blocked as blocked:
        yield failed(subject, blocked.what, blocked.fix)

"""Spares moto work that it would repeat for every request. No answer of its changes."""

from collections.abc import Callable, Hashable, Iterable
from functools import cache
from typing import Any
from unittest.mock import patch

from moto.core.base_backend import BaseBackend
from moto.core.errors import ErrorLookupFactory
from moto.core.serialize import XFormedAttributePicker
from moto.core.utils import method_names_from_class

_possible_keys = XFormedAttributePicker.get_possible_keys


@cache
def take_shortcuts() -> None:
    """For the life of the process."""
    urls = _remembered(vars(BaseBackend)["urls"].fget, by=type)
    shortcuts = {
        "base_backend.BaseBackend.urls": property(urls),
        "errors.ErrorLookupFactory": cache(ErrorLookupFactory),
        "responses.method_names_from_class": cache(method_names_from_class),
        "serialize.XFormedAttributePicker.get_possible_keys": _spellings,
    }
    for name, shortcut in shortcuts.items():
        patch(f"moto.core.{name}", shortcut).start()


def _remembered(work: Callable[..., Any], by: Callable[..., Hashable]) -> Callable[..., Any]:
    known: dict[Hashable, Any] = {}

    def remembered(*given: Any) -> Any:
        if (key := by(*given)) not in known:
            known[key] = work(*given)
        return known[key]

    return remembered


def _spellings(picker: Any, member: Any) -> Iterable[str]:
    """Of a member of a response. Each value in an item has ten, and all but one are missing."""
    is_plain = type(member.obj) is dict and hasattr(member.shape, "parent")
    return _plain_spellings(picker, member) if is_plain else _possible_keys(picker, member)


_plain_spellings: Callable[[Any, Any], Iterable[str]] = _remembered(
    lambda picker, member: tuple(dict.fromkeys(_possible_keys(picker, member))),
    by=lambda picker, member: (
        member.service_model,
        member.shape.parent.name,
        member.shape.name,
        member.key,
        *picker.alias_providers,
    ),
)

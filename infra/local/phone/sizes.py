"""Weighs each tool call: the bytes that a model may read, and the bytes kept from it."""

import json
from datetime import timedelta
from typing import Any, NamedTuple

from infra.aws.template import Function
from infra.local.stack import LocalStack, RoundTrip
from layers_store.geojson import to_geojson
from layers_store.packing import unpack
from layers_store.store import LayerStore
from trailtext.state.large_results import unwrap
from trailtext.tools.call import Step
from trailtext.tools.registry import TOOLS


class Invoke(NamedTuple):
    call_id: str  # that of a call made by code starts with its `run_code`'s
    arguments: Any
    result: dict[str, Any]


class Sizes:
    def __init__(self, stack: LocalStack) -> None:
        """It listens in on the invokes, since what code was told is kept nowhere else."""
        self._stack = stack
        self._invokes: list[Invoke] = []
        self._run, stack.router.run = stack.router.run, self._run_and_note

    def weigh(self, exchange: RoundTrip, sender: str) -> list[dict[str, Any]]:
        """The brain's calls, and then the service's own."""
        stack = self._stack
        store = LayerStore(stack.table, stack.bucket, stack.conversation_id(sender), timedelta())
        weighed = [self._weigh(step, store) for step in exchange.steps]
        weighed += map(_weigh_own, exchange.own_steps)
        self._invokes.clear()
        return weighed

    def _weigh(self, step: Step, store: LayerStore) -> dict[str, Any]:
        outcome = step.outcome
        inner = [unwrap(one, store.bucket, store.conversation_id) for one in self._inner(step)]
        kept = {
            "GeoJSON": sum(_layer_bytes(one, store) for one in (outcome.result, *inner)),
            "results read by code": sum(map(_size, inner)),
            "JPEG": len(self._stack.picture(step)) if outcome.picture else 0,
        }
        shown = len(self._stack.picture(step)) if outcome.shown else 0
        return {
            "name": step.name,
            "arguments": step.arguments,
            "result": outcome.result,
            "own": False,
            "seenBytes": _size(outcome.result) + shown,
            "keptBytes": sum(kept.values()),
            "kept": ", ".join(kind for kind, size in kept.items() if size),
        }

    def _inner(self, step: Step) -> list[dict[str, Any]]:
        """The results of the calls that this call made."""
        same = (step.arguments, step.outcome.result)
        own = next((one for one in self._invokes if (one.arguments, one.result) == same), None)
        return [
            one.result for one in self._invokes if own and one.call_id.startswith(f"{own.call_id}.")
        ]

    def _run_and_note(self, function: Function, payload: bytes) -> bytes:
        reply = self._run(function, payload)
        if function.name in TOOLS:
            request, result = json.loads(payload), json.loads(reply)["result"]
            call_id = request["context"].get("call_id", "")
            self._invokes.append(Invoke(call_id, request["arguments"], result))
        return reply


def _weigh_own(step: Step) -> dict[str, Any]:
    return {
        "name": step.name,
        "arguments": step.arguments,
        "result": step.outcome.result,
        "own": True,
        "seenBytes": 0,
        "keptBytes": _size(step.outcome.result),
        "kept": "the result of the service's own call",
    }


def _layer_bytes(result: dict[str, Any], store: LayerStore) -> int:
    layer = store.layer(str(result.get("layerId")))
    if not layer or not layer.feature_count:
        return 0
    return _size(to_geojson(unpack(store.packed_geometry(layer))))


def _size(value: object) -> int:
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    return len(text.encode(errors="replace"))

"""CloudWatch's part: keeps the functions' metrics, and says which of the template's alarms rise."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from unittest.mock import patch

from infra.aws.template import resolve, resources
from trailtext.clock import real_now

STATISTICS = {"Sum": sum, "Maximum": max, "Minimum": min}


@dataclass
class Metrics:
    # By name and dimensions, the time and amount of each count.
    counts: dict[tuple, list[tuple[float, float]]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def raised(self, known: dict[str, str]) -> set[str]:
        """Of the alarms that one period of our own metrics can raise."""
        alarms = resolve(resources("AWS::CloudWatch::Alarm"), known)
        return {name.removesuffix("Alarm") for name, one in alarms.items() if self._raises(one)}

    def _raises(self, alarm: dict) -> bool:
        if alarm.get("Namespace") != "TrailText" or alarm["Statistic"] not in STATISTICS:
            return False
        own = [(one["Name"], one["Value"]) for one in alarm["Dimensions"][1:]]
        periods = defaultdict(list)
        for at_s, amount in self.counts[alarm["MetricName"], *own]:
            periods[at_s // alarm["Period"]].append(amount)
        statistic = STATISTICS[alarm["Statistic"]]
        return any(statistic(each) >= float(alarm["Threshold"]) for each in periods.values())


@dataclass
class _Emitter:
    """What the functions use of Powertools' metrics."""

    metrics: Metrics
    dimensions: list[tuple[str, str]] = field(default_factory=list)

    def add_dimension(self, name: str, value: str) -> None:
        self.dimensions.append((name, value))

    def add_metric(self, name: str, _unit: object, amount: float) -> None:
        self.metrics.counts[name, *self.dimensions].append((real_now().timestamp(), amount))

    def flush_metrics(self) -> None:
        """They are kept already."""


@contextmanager
def kept_metrics() -> Iterator[Metrics]:
    metrics = Metrics()
    with patch("functions._telemetry.EphemeralMetrics", lambda namespace: _Emitter(metrics)):
        yield metrics

"""The layer numbers that one run has taken, so that a failed run can take its layers back."""

from dataclasses import dataclass, field

from layers_store.store import LayerStore


@dataclass
class LayerNumbers:
    store: LayerStore
    attempt_id: str
    _taken: set[int] = field(default_factory=set)

    def take(self, count: int) -> range:
        numbers = self.store.take_numbers(count)
        self._taken.update(numbers)
        return numbers

    def unqueue(self) -> None:
        """Or the corrected code would draw every layer twice."""
        self.store.unqueue(self.attempt_id, sorted(self._taken))

"""What is known about a layer and a finished map, apart from their bytes."""

from typing import Any

from pydantic import AwareDatetime

from layers_store.extent import Bounds
from layers_store.storage import Record


class Layer(Record):
    type: str  # "wildfires"
    number: int  # from the conversation's one counter; layers stack in this order
    descriptor: list[dict[str, Any]]  # style layers, as the Mapbox style specification has them
    feature_count: int
    subject: Bounds | None = None  # the place that was asked about
    as_of: AwareDatetime | None = None
    credit: str = ""

    @property
    def id(self) -> str:
        return f"{self.type}-{self.number}"


class SavedMap(Record):
    id: str
    conversation_id: str
    made_at: AwareDatetime
    layers: list[Layer]

"""Drawing a chart and keeping it, to be sent as a map is."""

from datetime import datetime

from layers_store.layer import SavedMap
from layers_store.store import LayerStore, new_link_id
from trailtext.render.chart import Chart, draw_chart


def save_chart(chart: Chart, store: LayerStore, now: datetime) -> SavedMap:
    saved = SavedMap(
        id=new_link_id(),
        conversation_id=store.conversation_id,
        made_at=now,
        kind="chart",
        layers=[],
        title=chart.title,
        label=chart.label,
    )
    store.save_picture(saved.id, draw_chart(chart))
    store.save_map(f"chart.{saved.id}", saved)
    return saved

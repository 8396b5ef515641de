"""Finding a saved map, and the link to it."""

from layers_store.layer import SavedMap
from layers_store.store import LayerStore
from trailtext.domain.gaps import DataKind, Gap
from trailtext.errors import NotFound
from trailtext.settings import Settings
from trailtext.tools.call import Picture
from trailtext.tools.maps import MapLink


class LinkSettings(Settings):
    public_url: str


def find_map(store: LayerStore, map_id: str) -> SavedMap:
    is_last = map_id.casefold() == "last"
    if saved := store.last_map() if is_last else store.map(map_id):
        return saved
    problem = "There is no earlier map" if is_last else "That map has expired or never existed"
    raise NotFound(f"{problem}. Retrieve layers and draw a new one.")


def link_to(saved: SavedMap, picture: Picture) -> MapLink:
    link = MapLink(status="ok", map_url=picture.url, map_id=saved.id, message=saved.message)
    if not saved.changes:
        return link
    about = {
        "title": saved.title,
        "as_of": min((layer.as_of for layer in saved.layers if layer.as_of), default=None),
        "changes": saved.changes,
        "unmatched": list(saved.unmatched),
        "gaps": [Gap(provides=DataKind.BASE_MAP, state="unavailable")] if saved.lacks_base else [],
    }
    return link.model_copy(update=about)


def picture_of(store: LayerStore, saved: SavedMap, public_url: str) -> Picture:
    return Picture(key=store.image_key(saved.id), url=f"{public_url.rstrip('/')}/m/{saved.id}")

"""DELETE ROUTE: the line goes, and so does every watch and map that holds a copy of it."""

from layers_store.store import LayerStore
from trailtext.domain.place import OWN_ROUTE, is_on_own_route
from trailtext.sms.service import SmsService
from trailtext.state.conversations import load_conversation
from trailtext.state.outbox import Effects, Reply
from trailtext.state.routes import RouteStore
from trailtext.state.senders import Sender
from trailtext.state.watches import WatchedCode, WatchStore, geometry_folder
from trailtext.wording import fixed


def delete_route(conversation_id: str, sender: Sender, service: SmsService) -> Reply:
    """The route's record goes last, so that a retry still finds something to delete."""
    table, bucket = service.table, service.bucket
    routes = RouteStore(table, bucket, conversation_id)
    had_route = routes.get() is not None
    ended = _clear_watches(conversation_id, service)
    layers = LayerStore(table, bucket, conversation_id, service.keep_for)
    layers.erase(lambda layer: is_on_own_route(layer.title))
    conversation = load_conversation(table, conversation_id)
    if layers.last_map() is None:
        conversation = conversation.model_copy(update={"last_map": None})
    if conversation.hiker.trail == OWN_ROUTE:
        hiker = conversation.hiker.model_copy(update={"trail": None})
        conversation = conversation.model_copy(update={"hiker": hiker})
    if conversation.topic and conversation.topic.trail == OWN_ROUTE:
        conversation = conversation.model_copy(update={"topic": None})
    routes.delete()

    text = fixed.ROUTE_DELETED if had_route else fixed.NO_ROUTE_TO_DELETE
    if ended:
        numbers = service.voice(sender.language).listing([*map(str, ended)])
        text = fixed.ROUTE_AND_WATCHES_DELETED(numbers=numbers)
    effects = Effects(conversation=conversation, sender=sender)
    return Reply(texts=service.texts(text, sender.language), effects=effects)


def _clear_watches(conversation_id: str, service: SmsService) -> list[int]:
    """The numbers of those that end. One on a spot that is only beside the route goes on."""
    store, ended, needed = WatchStore(service.table), [], set()
    for watch in store.kept_for(conversation_id):
        if watch.follows_route:
            store.end(watch)
            ended += [] if watch.pending else [watch.number]
        elif isinstance(task := watch.task, WatchedCode):
            continue
        elif task.place.trail == OWN_ROUTE:
            store.update(watch.without_its_trail())
        else:
            needed.add(task.place.geometry_key)
    # A watch that ended earlier has left its copy behind.
    for key in set(service.bucket.keys(geometry_folder(conversation_id))) - needed:
        service.bucket.delete(key)
    return sorted(ended)

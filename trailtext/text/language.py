"""Which language a text is in, by its small words and the things that hikers ask about."""

import re

from trailtext.domain.phrase import Language
from trailtext.text.folding import fold

# None of these is common in another of the languages, or in the name of a US place.
_WORDS: dict[Language, str] = {
    "en": "the is are any near what whats where how fire fires weather smoke map you my and help "
    "ahead tomorrow tonight today there thanks please",
    "es": "hay incendio incendios fuego fuegos humo cerca donde estoy estamos muestrame tiempo "
    "pronostico manana gracias hola ayuda aqui como sendero mapa baja parar cancelar "
    "esta milla hijo hija peligro llover lluvia quiero para seguro anochece cuanto proximo salgo "
    "compartir ubicacion seguir sigue quien riesgo avalancha avalanchas aludes tormenta tormentas "
    "rayos nevar viento cerrado cerrada abierto abierta llueve calidad evacuacion cierres hoy",
    "fr": "feu feux incendie incendies fumee pres suis sommes meteo demain merci bonjour aide ici "
    "quel quelle sentier carte arret je moi est prochain soleil sortir "
    "partager suivre suit qui elle risque davalanche davalanches dincendie devacuation orage "
    "orages pluie pleuvoir neige ouvert fermee previsions qualite aujourdhui",
    "de": "feuer brande braende waldbrand waldbrande waldbraende rauch bei gibt ich wir wetter "
    "morgen danke hilfe wie wo ist nahe karte und heute wann sonne wasser meile richtung "
    "standort teilen folgen folgt wer sie geht lawine lawinen lawinengefahr lawinenlage gefahr "
    "waldbrandgefahr gewitter regen schnee gesperrt vorhersage luftqualitat luftqualitaet",
}
_MARKERS = {language: frozenset(words.split()) for language, words in _WORDS.items()}


def language_of(text: str) -> Language | None:
    """None for a text that does not show it, such as a position alone."""
    words = set(re.findall(r"[a-z]+", fold(text)))
    counts = {language: len(words & markers) for language, markers in _MARKERS.items()}
    first, second, *_ = sorted(counts, key=counts.__getitem__, reverse=True)
    return first if counts[first] > counts[second] else None

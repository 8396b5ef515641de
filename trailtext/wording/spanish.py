"""The fire replies in Spanish, by their English template. Plain ASCII, as every device carries."""

SPANISH = {
    "{first} and {last}": "{first} y {last}",
    "under 1min": "menos de 1min",
    "{count} days": "{count} dias",
    # The place
    "For {place}.": "Para {place}.",
    "You: {place}.": "Usted: {place}.",
    "You: {place}, as of {age} ago.": "Usted: {place}, hace {age}.",
    # One hazard
    "{name} Fire": "Incendio {name}",
    "{name} prescribed burn": "Quema controlada {name}",
    "hotspots": "focos de calor",
    "closure": "cierre",
    "size unknown": "superficie desconocida",
    "containment unknown": "control desconocido",
    "Containment unknown.": "Control desconocido.",
    "{percent}% contained": "{percent}% controlado",
    "possible unmapped fire": "posible incendio sin mapear",
    "low confidence": "baja confianza",
    "seen {age} ago": "vistos hace {age}",
    "new {age} ago": "nuevo hace {age}",
    "reported {age} ago": "reportado hace {age}",
    "edge may be closer": "el borde puede estar mas cerca",
    "no perimeter": "sin perimetro",
    "which covers {miles}": "que cubre {miles}",
    "{miles} and maybe beyond": "{miles} y quiza mas",
    "crosses {miles}": "cruza {miles}",
    "{miles} in {count} places": "{miles} en {count} tramos",
    "You are inside the {name} perimeter": "Usted esta dentro del perimetro: {name}",
    "Inside the {name} perimeter": "Dentro del perimetro: {name}",
    "{name} at this spot": "{name} en este punto",
    "{offset} of {place}": "{offset} de {place}",
    "at {place}": "en {place}",
    "{distance} from {place}": "a {distance} de {place}",
    "in {place}": "en {place}",
    "near {place}": "cerca de {place}",
    "{distance} away": "a {distance}",
    "ahead of you": "por delante",
    "behind you": "por detras",
    "{distance} ahead": "{distance} adelante",
    "{distance} behind": "{distance} atras",
    "{distance} nobo": "{distance} al norte",
    "{distance} sobo": "{distance} al sur",
    "You are inside a closure": "Usted esta en una zona cerrada",
    "Inside a closure": "En una zona cerrada",
    "Closed: {miles}": "Cerrado: {miles}",
    # The whole report
    "within {radius}": "en {radius} a la redonda",
    "No fires listed {scope}.": "No hay incendios registrados {scope}.",
    "No mapped perimeter {scope}.": "No hay perimetros mapeados {scope}.",
    "New fires may be unlisted.": "Puede haber incendios nuevos sin registrar.",
    "There may be fires that I can't see.": "Puede haber incendios que no veo.",
    "No hotspots outside known fires in the last 48h.": (
        "Sin focos de calor fuera de incendios conocidos en 48h."
    ),
    "No closure listed, but my list is partial: status unknown.": (
        "Sin cierres en mi lista, que es parcial: estado desconocido."
    ),
    "Trail status unknown.": "Estado del sendero desconocido.",
    "{count} more, text MORE.": "{count} mas, envie MORE.",
    "{count} more {scope}.": "{count} mas {scope}.",
    "Data {age} old.": "Datos de hace {age}.",
    "Perimeter {age} old.": "Perimetro de hace {age}.",
    "Perimeters {age} old.": "Perimetros de hace {age}.",
    "Perimeters {newest} to {oldest} old.": "Perimetros de hace {newest} a {oldest}.",
    "Wind from {name}": "Viento desde {name}",
    "gusts {speed}": "rachas de {speed}",
    "from {time}": "desde {time}",
    "until {time}": "hasta {time}",
    # What is missing
    "{feeds} unavailable": "No disponible: {feeds}",
    "Live {feeds} unavailable, copy {age} old": "No disponible en vivo: {feeds}, copia de {age}",
    "I have no data here on {feeds}.": "Sin cobertura aqui: {feeds}.",
    "fire data": "datos de incendios",
    "fire perimeters": "perimetros",
    "fire incidents": "reportes de incendios",
    "closures": "cierres",
    "wind": "viento",
    "weather": "tiempo",
    # Questions and advice
    "Where? Send coordinates, a PCT mile or a place name.": (
        "Donde? Envie coordenadas, una milla del PCT o un lugar."
    ),
    'I can\'t find "{place}". Send coordinates, a PCT mile or a nearby town and state.': (
        'No encuentro "{place}". Envie coordenadas o un pueblo cercano y su estado.'
    ),
    "Trust your eyes: move away from smoke and report it to 911. SOS if threatened.": (
        "Alejese del humo y avise al 911. Use SOS si hay peligro."
    ),
    "If in danger use SOS or 911.": "Si hay peligro, use SOS o llame al 911.",
    "Do not enter the closure.": "No entre en la zona cerrada.",
    "I can't judge the risk for you. SOS if threatened.": (
        "No puedo evaluar su riesgo. Use SOS si hay peligro."
    ),
}

"""Which wind a map may show, and in what words."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from layers_store.layer import SavedMap
from trailtext.domain.compass import degrees_of
from trailtext.domain.extent import Bounds
from trailtext.domain.units import KM_PER_MILE
from trailtext.domain.wind import Wind
from trailtext.render.compass import WindArrow
from trailtext.render.view import View

KEPT_FOR = timedelta(hours=2)  # on a map that is drawn again
HOLDS_WITHIN_MILES = 25  # of the spot that it was forecast for
WIDEST_MILES = 100  # one arrow cannot speak for a wider view


class KnownWind(NamedTuple):
    wind: Wind
    looked_up_at: datetime


def wind_for(
    view: View, winds: Sequence[Wind], earlier: SavedMap | None, now: datetime
) -> KnownWind | None:
    """The nearest of this turn's winds, or else the earlier map's."""

    def miles_away(wind: Wind) -> float:
        return Bounds.of(wind.at).rough_miles_to(Bounds.of(view.center))

    known = [KnownWind(wind, now) for wind in sorted(winds, key=miles_away)]
    if earlier and earlier.wind and earlier.wind_at and now - earlier.wind_at <= KEPT_FOR:
        known.append(KnownWind(earlier.wind, earlier.wind_at))
    near = (one for one in known if miles_away(one.wind) <= HOLDS_WITHIN_MILES)
    return next(near, None) if view.width_miles <= WIDEST_MILES else None


def wind_arrow(wind: Wind, metric: bool) -> WindArrow:
    per_mph, unit = (KM_PER_MILE, "km/h") if metric else (1, "mph")
    gusts = f", gusts {wind.gust_mph * per_mph:.0f}" if wind.gust_mph else ""
    return WindArrow(
        toward_degrees=(degrees_of(wind.blows_from) + 180) % 360,
        title=f"Wind from {wind.blows_from}",
        details=(f"{wind.mph * per_mph:.0f} {unit}{gusts}", f"forecast, {wind.period}"),
    )


def wind_caption(wind: Wind) -> str:
    return f"Wind is the forecast for {wind.place}, and may turn."

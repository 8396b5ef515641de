"""The picture of a walk's rise and fall, with what is closed or burning on it."""

from collections.abc import Sequence

from trailtext.ahead.profile import Profile
from trailtext.ahead.walks import Walk
from trailtext.domain.units import KM_PER_MILE, METRES_PER_FOOT
from trailtext.render.chart import Band, Chart
from trailtext.sources import terrain
from trailtext.tools.ahead import Obstacle, PlaceAhead
from trailtext.wording.ahead import obstacle_name, way_name
from trailtext.wording.voice import Voice, sentence


def profile_chart(
    profiles: Sequence[tuple[Walk, Profile]], ends: Sequence[PlaceAhead], voice: Voice, label: str
) -> Chart:
    """It reads in the direction of the walk. Of two walks, the second runs to the left of 0."""
    along, up = (KM_PER_MILE, METRES_PER_FOOT) if voice.metric else (1, 1)
    first = profiles[0][0]
    x, y, bands = [], [], []
    for walk, profile in profiles:
        scale = along * walk.sign * first.sign
        x += (profile.miles * scale).tolist()
        y += (profile.feet * up).tolist()
        met = (one for end in ends if end.direction == walk.direction for one in end.blocked_by)
        bands += [_band(one, walk, scale, voice) for one in met]
    way = way_name(first.direction, first.trail.name, voice)
    start = voice.miles(first.trail.name, f"{first.marker_at(0):.0f}")
    return Chart(
        "line",
        x,
        {"": y},
        title=sentence(f"profile from {start}").rstrip("."),
        x_label=f"{'Kilometres' if voice.metric else 'Miles'} {way}",
        y_label="Metres" if voice.metric else "Feet",
        label=label,
        bands=bands,
        credit=terrain.CREDIT,
    )


def _band(obstacle: Obstacle, walk: Walk, scale: float, voice: Voice) -> Band:
    miles = (obstacle.from_mile, obstacle.to_mile)
    start, end = sorted(walk.miles_to_marker(one) * scale for one in miles)
    return Band(start, end, sentence(obstacle_name(obstacle, voice)).rstrip("."))

"""Times one Python renderer: `worker.py NAME`. A line of input is a scene's folder and a form.

A renderer is a function that imports its library and returns `prepare` and `draw`. `prepare` takes
a layer's GeoJSON text to the form that the library draws fastest, and is timed only for "text".
"""

import gc
import io
import os
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import orjson
from PIL import Image

FILL, OPACITY, EDGE, EDGE_PX, TRAIL, TRAIL_PX = "#ff5000", 0.4, "#b41400", 1.5, "#143cc8", 3
ROUND = {"line-join": "round"}
FIRE_STYLE = [
    {"id": "fill", "type": "fill", "paint": {"fill-color": FILL, "fill-opacity": OPACITY}},
    {
        "id": "edge",
        "type": "line",
        "layout": ROUND,
        "paint": {"line-color": EDGE, "line-width": EDGE_PX},
    },
]
TRAIL_STYLE = [
    {
        "id": "trail",
        "type": "line",
        "layout": ROUND,
        "paint": {"line-color": TRAIL, "line-width": TRAIL_PX},
    }
]


def jpeg(image):
    image.save(out := io.BytesIO(), "JPEG", quality=80)
    return out.getvalue()


def floor():
    return bytes, lambda scene, *_: jpeg(Image.open(io.BytesIO(scene.base)))


def ours(looks=(FIRE_STYLE, TRAIL_STYLE), finished=False):
    from layers_store.geojson import from_geojson
    from layers_store.packing import unpack
    from trailtext.domain.extent import Point
    from trailtext.render.canvas import Canvas
    from trailtext.render.compositor import composite
    from trailtext.render.drawing import Drawing
    from trailtext.render.jpeg import encode_jpeg
    from trailtext.render.sheet import Sheet, draw_map, render
    from trailtext.render.style import parse_descriptor
    from trailtext.render.view import View

    def draw(scene, *layers):
        view = View.at(
            Point(longitude=scene.center[0], latitude=scene.center[1]), scene.tile[0] + 2
        )
        drawings = [
            Drawing(parse_descriptor(look), unpack(one) if isinstance(one, bytes) else one, view)
            for look, one in zip(looks, layers, strict=True)
        ]
        base = Image.open(io.BytesIO(scene.base))
        if finished:
            times = ["Fires within 50 mi as of Jun 20, 2026, 5:00 PM PDT."]
            credits = ["NIFC", "PCTA (CC BY 4.0)", "USGS The National Map"]
            sheet = Sheet(view, base, drawings, "PCT", data_times=times, credits=credits)
            if not hasattr(scene, "label_count"):  # in the round that is not counted
                scene.label_count = len(draw_map(Canvas.blank(*base.size), sheet))
            return render(sheet)
        canvas = Canvas.blank(*base.size)
        canvas.cover(base)
        composite(canvas, drawings)
        return encode_jpeg(canvas.image)

    return lambda text: from_geojson(orjson.loads(text)["features"]), draw


def finished():
    """The same picture, with labels, a legend, a scale bar, a title and credits."""
    names = {
        "id": "name",
        "type": "symbol",
        "layout": {"text-field": ["get", "name"], "text-size": 24},
        "paint": {"text-halo-color": "white", "text-halo-width": 3},
    }
    fire, trail = (
        [style[0] | {"metadata": {"legend": [{"label": label, "sample": {}}]}}, *style[1:]]
        for style, label in ((FIRE_STYLE, "Fire"), (TRAIL_STYLE, "Trail"))
    )
    return ours(([*fire, names], trail), finished=True)


def product():
    """In the look that hikers get, which adds markers, casings and two-line labels."""
    from trailtext.maps import descriptors

    return ours((descriptors.WILDFIRES, descriptors.TRAIL), finished=True)


def geopandas():
    from geopandas import GeoDataFrame
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.colors import to_rgba
    from matplotlib.figure import Figure

    def draw(scene, fires, trail):
        figure = Figure((1024 / 72, 1024 / 72), dpi=72)  # a point is a pixel
        canvas, axes = FigureCanvasAgg(figure), figure.add_axes((0, 0, 1, 1))
        canvas.draw_idle = lambda: None  # spares it a redraw after each plot
        figure.figimage(Image.open(io.BytesIO(scene.base)), zorder=-1)
        fires.plot(ax=axes, facecolor=to_rgba(FILL, OPACITY), edgecolor=EDGE, linewidth=EDGE_PX)
        trail.plot(ax=axes, color=TRAIL, linewidth=TRAIL_PX)
        z, x, y = scene.tile
        side_m, middle = 40_075_016.686 / 2**z, 2**z / 2
        axes.set_xlim((x - middle) * side_m, (x + 1 - middle) * side_m)
        axes.set_ylim((middle - y - 1) * side_m, (middle - y) * side_m)
        axes.set_axis_off()
        canvas.draw()
        return jpeg(
            Image.frombuffer("RGBX", (1024, 1024), canvas.buffer_rgba(), "raw", "RGBX", 0, 1)
        )

    return lambda text: GeoDataFrame.from_features(orjson.loads(text), 4326).to_crs(3857), draw


def pymgl():
    os.environ.setdefault("EGL_PLATFORM", "surfaceless")
    from pymgl import Map

    def draw(scene, fires, trail):
        url = (scene.folder / "base.jpg").as_uri()
        sources = {
            "base": {"type": "image", "url": url, "coordinates": scene.corners},
            "fires": {"type": "geojson", "data": fires},
            "trail": {"type": "geojson", "data": trail},
        }
        layers = [
            {
                "id": "base",
                "type": "raster",
                "source": "base",
                "paint": {"raster-fade-duration": 0},
            },
            *(layer | {"source": "fires"} for layer in FIRE_STYLE),
            *(layer | {"source": "trail"} for layer in TRAIL_STYLE),
        ]
        style = orjson.dumps({"version": 8, "sources": sources, "layers": layers}).decode()
        with Map(style, 1024, 1024, 1, *scene.center, scene.tile[0] + 1) as gl:
            return jpeg(
                Image.frombuffer("RGBX", (1024, 1024), gl.renderBuffer(), "raw", "RGBX", 0, 1)
            )

    return orjson.Fragment, draw  # it takes only text


def staticmap():
    from staticmap import Line, Polygon, StaticMap

    Image.new("RGB", (1024, 1024)).save(blank := io.BytesIO(), "JPEG")

    def prepare(text):
        """It has no holes or multi-part shapes."""
        lines = []
        for feature in orjson.loads(text)["features"]:
            kind, coordinates = feature["geometry"]["type"], feature["geometry"]["coordinates"]
            for part in coordinates if kind.startswith("Multi") else [coordinates]:
                lines.append(part[0] if kind.endswith("Polygon") else part)
        return lines

    def draw(scene, fires, trail):
        picture = StaticMap(1024, 1024, url_template="{z}/{x}/{y}", tile_size=1024)
        tiles = {"{}/{}/{}".format(*scene.tile): scene.base}
        picture.get = lambda url, **_: (200, tiles.get(url, blank.getvalue()))  # no network
        for ring in fires:
            picture.add_polygon(Polygon(ring, f"{FILL}{round(255 * OPACITY):02x}", EDGE))
        for line in trail:
            picture.add_line(Line(line, TRAIL, TRAIL_PX))
        return jpeg(picture.render(scene.tile[0], scene.center))

    return prepare, draw


def main(name):
    prepare, draw = globals()[name]()
    gc.disable()  # for all alike: millions of new lists would set it off again and again
    scene = None
    for line in sys.stdin:
        folder, form = orjson.loads(line)
        if not scene or scene.folder != Path(folder):
            scene = SimpleNamespace(**orjson.loads(Path(folder, "view.json").read_bytes()))
            scene.folder, scene.base = Path(folder), Path(folder, "base.jpg").read_bytes()
            texts = [Path(folder, f"{layer}.geojson").read_bytes() for layer in ("fires", "trail")]
            ready = [prepare(text) for text in texts]
            if name in ("ours", "finished", "product"):
                from layers_store.packing import pack

                ready = [pack(features) for features in ready]
            gc.collect()
            gc.freeze()
        gc.collect()
        started = time.process_time()
        picture = draw(scene, *(map(prepare, texts) if form == "text" else ready))
        cpu_ms = 1000 * (time.process_time() - started)
        Path(folder, f"{name}.jpg").write_bytes(picture)
        print(cpu_ms, getattr(scene, "label_count", ""), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])

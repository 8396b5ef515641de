"""CPU time to prepare a scene: generating the demo, and painting one map's tiles from cold."""

import time
from itertools import product

from bench._data import SHARED_DATA
from infra.local.scenes.basemap.frame import Frame, to_world
from infra.local.scenes.basemap.painter import Painter
from infra.local.scenes.basemap.shading import TOPO
from infra.local.scenes.demo.build import demo_files, demo_scene
from infra.local.scenes.scene import Scene, load_scene

SECTION_J = (-121.25, 47.58)
ZOOM = 11


def paint_s(scene: Scene) -> float:
    column, row = (to_world(SECTION_J) * 2**ZOOM).astype(int).tolist()
    started, painter = time.process_time(), Painter(scene)
    for down, across in product(range(-2, 3), repeat=2):
        painter.jpeg(Frame(ZOOM, row + down, column + across), TOPO)
    return time.process_time() - started


def main() -> None:
    started = time.process_time()
    demo_files()
    print(f"Generating the demo: {time.process_time() - started:.1f} s")
    print(f"25 tiles of the demo: {paint_s(demo_scene()):.2f} s")
    if (replay := SHARED_DATA / "scenes/cascades-2022.json").is_file():
        print(f"25 tiles of cascades-2022: {paint_s(load_scene(replay)):.2f} s")


if __name__ == "__main__":
    main()

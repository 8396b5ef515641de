"""Draws a packed layer of fires as a finished map in a new process, and prints its peak MB."""

import re
import sys
from pathlib import Path

from functions import generate_map  # noqa: F401 - all that the function imports counts
from layers_store.layer import Layer
from layers_store.packing import unpack
from trailtext.maps.framing import Loaded, fitted_view
from trailtext.maps.layer_types import WILDFIRES
from trailtext.render.drawing import Drawing
from trailtext.render.mosaic import plain_base
from trailtext.render.sheet import Sheet, render
from trailtext.render.style import parse_descriptor
from trailtext.render.view import View

if __name__ == "__main__":
    fires = unpack(Path(sys.argv[1]).read_bytes())
    layer = Layer(type="wildfires", number=0, descriptor=WILDFIRES.descriptor, feature_count=0)
    whole = fitted_view([Loaded(layer, fires)], None)
    for view in (whole, View.at(whole.center, 16)):  # a close view thins nothing
        render(
            Sheet(view, plain_base(), [Drawing(parse_descriptor(layer.descriptor), fires, view)])
        )
    # Not getrusage, which starts from the size of the parent process.
    print(int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) // 1024)

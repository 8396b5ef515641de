import pytest

from tests.render.helpers import style
from trailtext.render.expressions import Inputs, UnsupportedStyle, compile_expression
from trailtext.render.style import parse_descriptor

SUBJECT = Inputs({"acres": 14820.5, "name": "Bolt", "mile": 2400.0, "none": None}, "Point", 9)
ACRES = ["get", "acres"]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (["all", ["has", "name"], [">", ACRES, 1], ["!", ["has", "x"]]], True),
        (["any", ["<=", ACRES, 1], ["!=", ["geometry-type"], "Point"]], False),
        (["case", ["==", ["get", "name"], "Alder"], 1, [">=", ["zoom"], 9], 2, 3], 2),
        (["match", ["get", "name"], ["Alder", "Bolt"], 1, 2], 1),
        (["match", ["get", "x"], "Bolt", 1, 2], 2),
        (["step", ["zoom"], 0, 9, 1, 10, 2], 1),
        (["interpolate", ["linear"], ["zoom"], 8, 10, 12, 50], 20),
        (["interpolate", ["linear"], ["zoom"], 1, 10, 2, 50], 50),
        (["interpolate", ["linear"], ["zoom"], 10, 10, 12, 50], 10),
        (["coalesce", ["get", "none"], 0, 7], 0),
        (["/", ["-", ["+", 1, 2, 3], ["*", 2, 2]], ["max", 1, ["min", 4, 9]]], 0.5),
        (["ln", 1], 0),
        (["concat", ["number-format", ["round", ACRES], {"locale": "en-US"}], " ac"], "14,821 ac"),
        (["to-string", ["get", "mile"]], "2400"),
        (["format", "a", {}, ["get", "x"], {"font-scale": 0.5}], (("a", 1), ("", 0.5))),
    ],
)
def test_expressions(expression, expected):
    assert compile_expression(expression)(SUBJECT) == expected


@pytest.mark.parametrize(
    ("descriptor", "names"),
    [
        ([style("hillshade")], "hillshade"),
        ([style("fill", {"fill-pattern": "hatch"})], "fill-pattern"),
        ([style("fill", {"line-width": 1})], "line-width"),
        ([style("line", {"line-cap": "round"})], "line-cap"),
        ([style("fill", minzoom=3)], "minzoom"),
        ([style("raster")], "source"),
        ([style("fill"), style("fill")], "same id"),
        ([style("fill", {"fill-color": "#ggg"})], "fill-color"),
        ([style("fill", {"fill-color": ["case", True, "red", "reed"]})], "reed"),
        ([style("fill", {"fill-opacity": 40})], "from 0 to 1"),
        ([style("line", {"line-width": 1e9})], "from 0 to 64"),
        ([style("line", {"line-width": {"stops": [[1, 2]]}})], "line-width"),
        ([style("line", {"line-dasharray": [0, 0]})], "line-dasharray"),
        ([style("line", {"line-width": ["sqrt", 4]})], "sqrt"),
        ([style("line", {"line-width": ["step", ["zoom"], 1, 5, 2, 4, 3]})], "ascend"),
        ([style("line", {"line-width": ["interpolate", ["exponential", 2], 1, 1, 1]})], "linear"),
        ([style("line", filter=["get"])], "get"),
        ([style("line", filter=["==", "role", "trail"])], "older"),
        ([style("symbol", layout={"text-font": ["Comic Sans"]})], "text-font"),
        ([style("symbol", layout={"text-field": "{name}"})], "token"),
        ([style("heatmap")], "heatmap-color"),
        ([style("fill", metadata={"legend": ["Fire"]})], "legend"),
    ],
)
def test_what_would_not_be_drawn_is_an_error_that_names_it(descriptor, names):
    with pytest.raises(UnsupportedStyle, match=names):
        parse_descriptor(descriptor)


def test_data_that_does_not_suit_gets_the_default():
    descriptor = style("line", {"line-width": ["get", "name"]}, filter=["<", ["get", "none"], 1])
    (line,) = parse_descriptor([descriptor])
    assert line.value("line-width", SUBJECT) == 1
    assert not line.accepts(SUBJECT)

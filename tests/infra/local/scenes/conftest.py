import json
from urllib.parse import urlencode

import pytest

from infra.local.scenes.scene import load_scene
from infra.local.scenes.upstreams import SceneUpstreams, addresses
from infra.local.server import HttpRequest


@pytest.fixture
def write_scene(tmp_path):
    """Writes `files` (name to bytes, text or JSON) and a scene with the given keys."""

    def write(files=(), **keys):
        scene = {"label": "TEST", "now": "2026-08-14T22:00:00Z", **keys}
        for name, content in {"scene.json": scene, **dict(files)}.items():
            if not isinstance(content, bytes):
                content = (content if isinstance(content, str) else json.dumps(content)).encode()
            (tmp_path / name).write_bytes(content)
        return tmp_path / "scene.json"

    return write


@pytest.fixture
def serve(write_scene, clock, tmp_path, monkeypatch):
    """A scene's upstreams, as `get(setting, path, **query)`, with no socket between."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def start(files=(), **keys):
        upstreams = SceneUpstreams(load_scene(write_scene(files, **keys)), clock)

        def get(setting, path="", agent="TrailText/test", **query):
            url = addresses("")[f"TRAILTEXT_{setting.upper()}_URL"].partition("/{")[0]
            target = f"{url}{path}?{urlencode(query)}"
            return upstreams(HttpRequest("GET", target, {"user-agent": agent}))

        get.upstreams = upstreams
        return get

    return start

from datetime import timedelta

import pytest

from infra.local.prepared import prepared_feeds


@pytest.mark.parametrize(("hours", "is_kept"), [(0, True), (8, False)])
def test_only_feeds_from_the_scenes_own_time_are_kept(demo, tmp_path, monkeypatch, hours, is_kept):
    monkeypatch.setattr("infra.local.prepared.cache_folder", lambda: tmp_path)
    with prepared_feeds(demo.scene, demo):
        demo.set_now(demo.scene.now + timedelta(hours=hours))
        demo.call(("hazards_near", {"location": "47.6, -121.2"}))
    assert any(tmp_path.glob("feeds/*/incidents.*")) == is_kept

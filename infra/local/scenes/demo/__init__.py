"""The demo scene, generated from a seed. Its fires, weather and relief are invented."""

from infra.local.scenes.demo.build import demo_scene

__all__ = ["demo_scene"]

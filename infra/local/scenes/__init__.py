"""Scenes: data files served in the upstreams' own formats, so the real source modules run."""

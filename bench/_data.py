"""Real data lives beside the checkout, and is no part of it."""

import os
from pathlib import Path

SHARED_DATA = Path(
    os.environ.get("TRAILTEXT_SHARED_DATA") or Path(__file__).resolve().parents[2] / "shared/data"
)

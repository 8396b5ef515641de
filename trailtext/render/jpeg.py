"""Encoding within what a carrier will take."""

from io import BytesIO

from PIL.Image import Image

MAX_BYTES = 600_000
QUALITIES = (80, 70, 60, 45, 30)


def encode_jpeg(image: Image, max_bytes: int = MAX_BYTES) -> bytes:
    """Quality is given up first, then size."""
    while True:
        for quality in QUALITIES:
            image.save(out := BytesIO(), "JPEG", quality=quality)
            if out.tell() <= max_bytes:
                return out.getvalue()
        if min(image.size) == 1:
            raise ValueError(f"no JPEG fits in {max_bytes} bytes")
        image = image.reduce(2)

"""The line in a FIT activity or course."""

from fitdecode import CrcCheck, ErrorHandling, FitDataMessage, FitEOFError, FitReader

from trailtext.errors import Invalid
from trailtext.trails.route_files.tracks import Document, Listing, Points
from trailtext.trails.route_files.unwrapping import SIMPLIFY

MAX_MESSAGES = 100_000  # more would not be read before the upload timed out
DEGREES_PER_SEMICIRCLE = 180 / 2**31


def is_fit(content: bytes) -> bool:
    return content[8:12] == b".FIT"


def read_fit(content: bytes) -> Document:
    name, is_cut_short = "", False
    line: Points = []
    reader = FitReader(
        content, processor=None, check_crc=CrcCheck.RAISE, error_handling=ErrorHandling.IGNORE
    )
    try:
        for count, message in enumerate(one for one in reader if isinstance(one, FitDataMessage)):
            if count == MAX_MESSAGES:
                raise Invalid(f"The file has over {MAX_MESSAGES:,} records. {SIMPLIFY}")
            if message.name == "course":
                name = str(message.get_value("name", fallback=None) or "")
            elif message.name == "record":
                fix = [message.get_value(f"position_{x}", fallback=None) for x in ("long", "lat")]
                if None not in fix:
                    line.append([one * DEGREES_PER_SEMICIRCLE for one in fix])
    except FitEOFError:
        is_cut_short = True
    except Invalid:
        raise
    except Exception:  # noqa: BLE001 - the checksum comes last, and damage before it raises anything
        raise Invalid("The FIT file is damaged. Export it again.") from None
    return Document(name, [Listing(name, [line])], is_cut_short)

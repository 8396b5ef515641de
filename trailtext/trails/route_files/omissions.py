"""What reading a route file left out, which its owner is always told."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Omissions:
    is_cut_short: bool = False
    unread_lines: int = 0  # with under two points, or only a link to a line
    stray_points: int = 0

    def in_words(self) -> list[str]:
        sentences = []
        if self.is_cut_short:
            sentences.append(
                "The file was cut short, so the end of the route may be missing. "
                "Check its length, or export it again."
            )
        if lines := self.unread_lines:
            sentences.append(
                f"Left out {_count(lines, 'line')} that had under two points in the file."
            )
        if points := self.stray_points:
            sentences.append(
                f"Left out {_count(points, 'point')} far from the rest, "
                "taken for a GPS spike or a stale first fix."
            )
        return sentences


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

"""Charts drawn on the server. Pass one as `chart` to core/charts/bars.html or columns.html, with css/charts.css.

Lengths are attributes of SVG shapes, since the content security policy allows no style attribute.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Tone = Literal["blue", "green", "yellow", "red", "purple", "grey"]


@dataclass(frozen=True)
class Series:
    name: str
    tone: Tone = "blue"


@dataclass(frozen=True)
class Point:
    label: str
    values: Sequence[float]  # one for each series. They are stacked
    text: str = ""  # written in place of the sum
    url: str = ""
    interval: tuple[float, float] | None = None  # drawn as a whisker, on bars that run across


@dataclass(frozen=True)
class Segment:
    series: Series
    value: float
    start: float  # this and the length are percentages of the full scale
    length: float

    @property
    def from_top(self) -> float:
        return round(100 - self.start - self.length, 2)


@dataclass(frozen=True)
class Bar:
    label: str
    text: str
    url: str
    segments: list[Segment]
    interval: list[float]  # its two ends as percentages of the full scale, if it has one


@dataclass(frozen=True)
class Chart:
    title: str
    series: Sequence[Series]
    points: Sequence[Point]
    note: str = ""
    empty: str = "Nothing to show yet."  # shown when there are no points
    scale: float | None = None  # the value of a full bar, by default the largest

    @property
    def bars(self) -> list[Bar]:
        full = max([self.scale or 0, *(sum(point.values) for point in self.points)]) or 1
        return [
            Bar(
                point.label,
                point.text or f"{sum(point.values):,.10g}",
                point.url,
                self._segments(point, full),
                [round(100 * end / full, 2) for end in point.interval or ()],
            )
            for point in self.points
        ]

    def _segments(self, point: Point, full: float) -> list[Segment]:
        segments, start = [], 0.0
        for series, value in zip(self.series, point.values, strict=True):
            segments.append(Segment(series, value, round(100 * start / full, 2), round(100 * value / full, 2)))
            start += value
        return segments

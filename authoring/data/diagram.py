"""Lays out one table between the tables that refer to it, on the left, and those that it refers to, on the right."""

from dataclasses import dataclass

from goldsmith_runtime.engine.definition import Table, World

WIDTH = 1000
BOX_WIDTH = 250
HEAD = 32
LINE = 20
GAP = 14


@dataclass(frozen=True)
class Line:
    text: str
    y: int  # of its middle, from the top of its box


@dataclass(frozen=True)
class Box:
    table: Table
    x: int
    y: int
    lines: list[Line]

    @property
    def height(self) -> int:
        return _height(len(self.lines))


@dataclass(frozen=True)
class Diagram:
    height: int
    centre: Box
    others: list[Box]
    arrows: list[str]  # SVG paths
    width: int = WIDTH
    box_width: int = BOX_WIDTH


def draw(world: World, table: Table) -> Diagram:
    incoming: dict[str, list[str]] = {}
    for other, name in world.referrers[table.name]:
        if other.name != table.name:
            incoming.setdefault(other.name, []).append(other.columns[name].label)
    outgoing: dict[str, list[str]] = {}
    for column in table.columns.values():
        if column.references:
            outgoing.setdefault(column.references.table, []).append(column.label)
    own = [f"{label} (another of these)" for label in outgoing.pop(table.name, [])]
    # Grouping the centre's lines by where they lead keeps its arrows from crossing.
    labels = [label for group in outgoing.values() for label in group]
    sides: list[dict[str, list[str]]] = [incoming, {table.name: labels + own}, {name: [] for name in outgoing}]
    height = max(map(_stack_height, sides))
    left, (centre,), right = (
        _stack(world, side, x=2 + place * (WIDTH - BOX_WIDTH - 4) // 2, top=(height - _stack_height(side)) // 2)
        for place, side in enumerate(sides)
    )
    targets = [box for box in right for _ in outgoing[box.table.name]]
    arrows = [_arrow(box, line, centre) for box in left for line in box.lines]
    arrows += [_arrow(centre, line, target) for line, target in zip(centre.lines, targets, strict=False)]
    return Diagram(height, centre, left + right, arrows)


def _height(lines: int) -> int:
    return HEAD + (lines * LINE + 6 if lines else 0)


def _stack_height(side: dict[str, list[str]]) -> int:
    return sum(_height(len(labels)) + GAP for labels in side.values())


def _stack(world: World, side: dict[str, list[str]], x: int, top: int) -> list[Box]:
    boxes = []
    y = top + GAP // 2
    for name, labels in side.items():
        lines = [Line(label, HEAD + LINE // 2 + position * LINE) for position, label in enumerate(labels)]
        boxes.append(Box(world.tables[name], x, y, lines))
        y += boxes[-1].height + GAP
    return boxes


def _arrow(source: Box, line: Line, target: Box) -> str:
    x1, y1, x2, y2 = source.x + BOX_WIDTH, source.y + line.y, target.x - 8, target.y + HEAD // 2
    middle = (x1 + x2) // 2
    return f"M{x1} {y1}C{middle} {y1} {middle} {y2} {x2} {y2}"

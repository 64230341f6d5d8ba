"""Golds that add identical incidents and then refer to them. A link names an incident by its place, from 0."""

import random

from tests.runtime.judging.tasks import NOOR, call, task

INCIDENT = call("create_incident", caller_id="USER_021", short_description="Gate is stuck")
FIRST = 43  # the seed's next incident
ITEMS = 30


def key(place):
    return f"INC_{FIRST + place:03}"


def number(place):
    return f"INC-{FIRST + place:06}"


def _call(kind, place, other, ids):
    incident = key(ids[place])
    match kind:
        case "item":
            return call("link_affected_ci_to_incident", incident_id=incident, configuration_item=f"CI_{other + 1:03}")
        case "child":
            return call("add_child_incident", parent_incident=incident, child_incident=key(ids[other]))
        case "parent":
            return call("update_incident", incident_id=incident, parent_incident=key(ids[other]))
        case "alert":
            message = f"See {number(ids[other])}"
            return call("send_notification", incident_id=incident, email=NOOR, type="alert", message=message)
        case "note":
            return call("update_incident", incident_id=f"INC_{38 + other:03}", worknotes=f"See {number(ids[place])}")


def in_order(count, links):
    return [INCIDENT] * count + [_call(*link, range(count + 1)) for link in links]


def shuffled(count, links, seed=1):
    """The same, with the incidents in each other's places and the links in another order."""
    chance = random.Random(seed)
    ids = chance.sample(range(count), count)
    return [INCIDENT] * count + [_call(*link, ids) for link in chance.sample(links, len(links))]


def alike_task(count, links, **fields):
    return task(f'Open {count} incidents "Gate is stuck", and link them.', *in_order(count, links), **fields)


def rings(kind, *sizes):
    starts = [sum(sizes[:ring]) for ring in range(len(sizes))]
    return [
        (kind, start + n, start + (n + 1) % size)
        for start, size in zip(starts, sizes, strict=True)
        for n in range(size)
    ]


def _same_item(count):
    gold = [("item", n, 0) for n in range(count)]
    return gold, [*gold[:-1], ("item", count - 1, 1)]


def _different_items(count):
    gold = [("item", n, n % ITEMS) for n in range(count)]
    return gold, [*gold[:-1], ("item", 0, gold[-1][2])]


def _alerts(count):
    gold = [("alert", n, n) for n in range(count)]
    return gold, [*gold[:-1], ("alert", 0, 0)]


def _chain(count):
    """The wrong run has a shorter chain and a ring."""
    gold = [("parent", n, n - 1) for n in range(1, count)]
    return gold, [*gold[:-3], ("parent", count - 3, count - 1), *gold[-2:]]


def _tree(count):
    gold = [("child", (n - 1) // 2, n) for n in range(1, count)]
    return gold, [*gold[:-1], ("child", 0, count - 1)]


def _one_ring(count):
    return rings("child", count), rings("child", count // 2, count - count // 2)


def _small_rings(count):
    """Every incident has one parent and one child in both, so only following the links tells them apart."""
    return rings("child", *[3] * (count // 3)), rings("child", *[3] * (count // 3 - 2), 6)


# For a number of incidents, each gives the links of the gold and those of a wrong run.
SHAPES = {
    "same_item": _same_item,
    "different_items": _different_items,
    "alerts": _alerts,
    "chain": _chain,
    "tree": _tree,
    "one_ring": _one_ring,
    "small_rings": _small_rings,
}

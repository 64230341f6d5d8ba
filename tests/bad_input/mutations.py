"""Strategies that spoil a valid input a little, so that it gets past the first checks and reaches the later ones."""

import copy
import io
import os
import re
import zipfile

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

# FUZZ=50 tries fifty times as many examples, and new ones each time.
TIMES = int(os.environ.get("FUZZ", "0"))

TEXTS = [
    *("", " ", "\n", "\0", "\ud800", "é", "²", "٣", "İ", "\U0001f600", "x" * 300, "9" * 5000),
    *("..", "/", "a/b", "'", '"', "%s", "{}", "{0}", "{a.b}", "[", "[]", "[1]", "null", "$now", ":a", "@s1", "=1"),
    *("0", "-1", "1e999", "NaN", "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2026-02-30", "itsm"),
]
SCALARS = st.sampled_from([None, True, False, 0, -1, 1.5, 2**31, 2**63, 10**400, 1e308, float("nan"), *TEXTS])
VALUES = st.recursive(
    SCALARS | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(TEXTS), inner, max_size=2),
    max_leaves=4,
)
_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)


def fuzz(examples):
    return settings(
        max_examples=examples * max(TIMES, 1),
        derandomize=not TIMES,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def _places(value):
    """Each container with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


@st.composite
def changed_values(draw, sample):
    """With up to three parts replaced, removed, renamed, repeated, wrapped, or copied from elsewhere in it."""
    root, chance = [copy.deepcopy(sample)], draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 3))):
        places = list(_places(root))
        (holder, key), (other, other_key) = chance.choice(places), chance.choice(places)
        match chance.choice(["replace", "replace", "text", "text", "remove", "rename", "copy", "wrap"]):
            case "text" if isinstance(holder[key], str):
                holder[key] = draw(st.sampled_from(TEXTS) | changed_text(holder[key]))
            case "remove" if holder is not root:
                del holder[key]
            case "rename" if isinstance(holder, dict):
                holder[chance.choice([str(other_key), chance.choice(TEXTS)])] = holder.pop(key)
            case "rename":
                holder.append(copy.deepcopy(holder[key]))
            case "copy":
                holder[key] = copy.deepcopy(other[other_key])
            case "wrap":
                holder[key] = [holder[key]]
            case _:
                holder[key] = copy.deepcopy(draw(VALUES))
    return root[0]


@st.composite
def changed_text(draw, sample, words=()):
    """With up to three of its words or marks replaced, removed or added to."""
    tokens, chance = _TOKEN.findall(sample) or [""], draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 3))):
        place = chance.randrange(len(tokens))
        new = chance.choice(chance.choice([TEXTS, tokens, words or [""]]))
        tokens[place] = chance.choice([new, new, tokens[place] + new])
    return "".join(tokens)


@st.composite
def changed_bytes(draw, sample):
    """Mostly of the same length, so that the offsets in a binary format still lead somewhere."""
    data, chance = bytearray(sample), draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 4))):
        new = chance.choice([b"\0", b"\xff", b"\xff" * 4, b"\xff\xff\xff\x7f", chance.randbytes(1)])
        place = chance.randrange(len(data))
        data[place : place + chance.choice([len(new)] * 9 + [0])] = new
    return bytes(data)


@st.composite
def changed_members(draw, sample, words=()):
    """A sound zip in which one member's text has changed."""
    with zipfile.ZipFile(io.BytesIO(sample)) as archive:
        members = {name: archive.read(name) for name in archive.namelist() if "theme" not in name}
    name = draw(st.sampled_from(sorted(members)))
    members[name] = saved(draw(changed_text(members[name].decode(), words)))
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def noise(opening=b""):
    return st.binary(max_size=60).map(opening.__add__)


def saved(text):
    return text.encode(errors="surrogatepass")

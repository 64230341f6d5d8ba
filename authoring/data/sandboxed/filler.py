"""Believable rows to pad a table with. The same data and count always give the same rows.

Each new row is modelled on one that the table has, so that its status, category, wording and dates agree with each
other in any world. Then what makes a row its own is made up afresh: people, codes, owners and times.
"""

import re
from collections.abc import Collection
from datetime import datetime, timedelta
from random import Random

from faker import Faker

from authoring.data.sandboxed import layout
from authoring.data.sandboxed.editor import Edited, Editor, edit, is_automatic
from authoring.data.sandboxed.rows import distinctive, is_taken_in, varied
from goldsmith_runtime.engine.definition import Column, Row, Table
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.engine.values import BadValue
from goldsmith_runtime.engine.wording import in_sentence
from goldsmith_runtime.errors import UserError

MODELS = 500
ATTEMPTS = 60
LARGEST_SHIFT = timedelta(days=14)
# Faker's providers, by the ending of a column's name.
PERSONAL = {
    "first_name": "first_name",
    "given_name": "first_name",
    "last_name": "last_name",
    "surname": "last_name",
    "full_name": "name",
    "street": "street_name",
    "address": "street_address",
}
GENERAL = {"email": "safe_email", "phone": "basic_phone_number", "user_name": "user_name", "city": "city"}
GENERAL |= {"country": "country", "state": "state", "name": "company", "title": "catch_phrase"}


@sandboxed()
def add_filler(start: Start, name: str, count: int, spared: Collection[str]) -> Edited[None]:
    """Add `count` believable rows.

    None resembles or refers to a `spared` row while others will do, so the task keeps its one right answer.
    """

    def fill(editor: Editor) -> None:
        filler = Filler(editor, editor.world.tables[name], set(spared))
        for made in range(count):
            filler.add_one(made)

    return edit(start, fill)


class Filler:
    def __init__(self, editor: Editor, table: Table, spared: set[str]) -> None:
        self.editor, self.table, self.spared = editor, table, spared
        size = editor.db.execute(f"SELECT count(*) FROM {quoted(table.name)}").get
        self.random = Random(f"{table.name}/{size}")
        self.fake = Faker("en_US", use_weighting=False)
        self.fake.seed_instance(self.random.getrandbits(32))
        self.models = self._rows(table)
        self.distinctive = distinctive(table, self.models)
        self.targets = {name: self._rows(editor.world.tables[to.table]) for name, to in table.references.items()}
        self.is_link = all(name in table.references for name in table.title)

    def add_one(self, made: int) -> None:
        for attempt in range(ATTEMPTS):
            model = self.random.choice(self.models) if self.models else None
            row = self._like(model, widely=attempt > 2) if model else self._from_nothing()
            try:
                self._require_new_link(row)
                self.editor.create(self.table, row)
                return
            except BadValue as error:
                cause = error
        room = f"only {made:,} more" if made else "no more"
        raise UserError(
            f"There seems to be room for {room} {in_sentence(self.table.plural)}, so none were added. {cause}"
        )

    def _rows(self, table: Table) -> list[Row]:
        tenant, kept = self.editor.world.tenant_column_of(table), self.editor.start.tenants
        condition = f"{quoted(tenant)} IN ({', '.join('?' * len(kept))})" if tenant and kept else "1"
        rows = self.editor.session.rows(table.name, condition, kept if tenant and kept else (), MODELS)
        names = [name for name, column in table.columns.items() if not column.choices and name != tenant]
        names = [name for name in names if name in (*table.key, *table.references) or table.columns[name].pattern]
        return [row for row in rows if self.spared.isdisjoint(str(row[name]) for name in names)] or rows

    def _like(self, model: Row, *, widely: bool) -> Row:
        row: Row = {}
        shift = timedelta(minutes=self.random.randrange(LARGEST_SHIFT // timedelta(minutes=1)))
        for name, column in self.table.columns.items():
            value = model[name]
            if column.type == "instant" and value:
                row[name] = _earlier(value, shift)
            elif is_automatic(self.table, column) or (
                layout.is_bookkeeping(self.table, column) and not column.required
            ):
                continue
            elif column.choices and value is not None:
                row[name] = value if value in column.choices else self.random.choice(column.choices)
            elif column.references and value is not None:
                row[name] = self._reference(column, model, widely=widely)
            elif column.type == "number" and value:
                row[name] = round(value * self.random.uniform(0.8, 1.2), 0 if value == int(value) else 2)
            else:
                row[name] = value
        return self._made_its_own(row, model)

    def _reference(self, column: Column, model: Row, *, widely: bool) -> object:
        """Choose a reference. An optional one stays, to fit the model's wording and status. Others are drawn anew."""
        world, name = self.editor.world, column.name
        target = self.table.references[name]
        if not column.required and not (self.is_link and name in self.table.title):
            return None if target.table == self.table.name and not self.is_link else model[name]
        quotes_it = not self.is_link and target.table != world.user_table and not widely
        if layout.is_tenant(world, column) or quotes_it:
            return model[name]
        tenant = world.tenant_column or ""
        pool, source = (self.targets[name], target.column) if self.is_link or widely else (self.models, name)
        near = [row for row in pool if row.get(tenant) in (model.get(tenant), None)]
        return self.random.choice(near or pool or [{source: model[name]}])[source]

    def _made_its_own(self, row: Row, model: Row) -> Row:
        renamed: dict[str, str] = {}
        for name in row:
            if row[name] and name not in self.table.references and (provider := _provider(name, PERSONAL)):
                row[name] = self.fake.format(provider)
                renamed |= dict(zip(str(model[name]).lower().split(), row[name].lower().split(), strict=False))
        for name, text in row.items():
            column = self.table.columns[name]
            if column.type != "text" or not text or column.references or column.choices or text != model[name]:
                continue
            if name in self.distinctive or (name in self.table.title and column.compare != "prose"):
                is_taken = is_taken_in(self.editor.session, self.table, name)
                text = self._another(name, text, renamed)
                row[name] = varied(text, is_taken) if is_taken(text) else text
        return row

    def _another(self, name: str, text: str, renamed: dict[str, str]) -> str:
        """Vary a text: an email or a user name follows the new person, a code keeps its shape, a name gains a place."""
        if renamed and name.endswith(("email", "user_name", "username", "login")):
            _, at, domain = text.partition("@")
            return ".".join(re.sub(r"\W", "", word) for word in list(renamed.values())[:2]) + at + domain
        if self.table.name == self.editor.world.tenant_table and name in self.table.title:
            return self.fake.company()
        if re.search(r"\d", text):
            return re.sub(r"\d{1,4}(?=\D*$)", lambda digits: self.fake.numerify("%" + "#" * (len(digits[0]) - 1)), text)
        return text if name in self.distinctive and " " not in text else f"{text} ({self.fake.city()})"

    def _from_nothing(self) -> Row:
        asked = (column for column in self.table.columns.values() if not is_automatic(self.table, column))
        row = {
            column.name: self._invented(column)
            for column in asked
            if column.required or column.name in self.table.title
        }
        return {
            name: value
            for name, value in row.items()
            if not layout.is_tenant(self.editor.world, self.table.columns[name])
        }

    def _invented(self, column: Column) -> object:
        if column.choices:
            return self.random.choice(column.choices)
        if column.references:
            if not self.targets[column.name] and column.required:
                wanted = self.editor.world.tables[column.references.table]
                raise UserError(
                    f"Each needs its {in_sentence(column.label)}, so add some {in_sentence(wanted.plural)} first."
                )
            return self.random.choice(self.targets[column.name] or [{}]).get(column.references.column)
        match column.type:
            case "boolean":
                return self.random.random() < 0.8 if column.default is None else column.default
            case "integer" | "number":
                return self.random.randint(1, 10 ** self.random.randint(1, 4))
            case "instant":
                return _earlier(self.editor.session.now, timedelta(hours=self.random.randrange(24 * 90)))
        if provider := _provider(column.name, GENERAL | PERSONAL):
            return self.fake.format(provider)
        return self.fake.bs().capitalize() if column.compare == "prose" else self.fake.bothify("??-####").upper()

    def _require_new_link(self, row: Row) -> None:
        """Refuse a link that exists already. The table may allow repeats, but nobody would believe one."""
        ends = {name: row[name] for name in self.table.title if row.get(name) is not None}
        if self.is_link and len(ends) > 1 and (len(set(ends.values())) == 1 or self.editor.matching(self.table, ends)):
            raise BadValue("The rows that it could link are linked already.")


def _provider(column: str, providers: dict[str, str]) -> str | None:
    endings = [ending for ending in providers if column == ending or column.endswith(f"_{ending}")]
    is_postal = not column.endswith(("email_address", "ip_address", "mac_address"))
    return providers[max(endings, key=len)] if endings and is_postal else None


def _earlier(instant: str, shift: timedelta) -> str:
    moved = max(datetime.fromisoformat(instant).replace(tzinfo=None), datetime.min + shift) - shift
    return moved.date().isoformat() if len(instant) == len("2026-03-02") else moved.isoformat(" ", "seconds")

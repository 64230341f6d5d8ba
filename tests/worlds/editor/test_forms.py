"""A form that is saved untouched must change nothing, whatever the bundled worlds' declarations hold."""

import pytest
from django.http import QueryDict

from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.engine.tools.declaration import read_tool
from goldsmith_runtime.engine.world_files import bundled_folder, bundled_names, files_in
from goldsmith_runtime.engine.world_files.yaml_text import read_yaml
from worlds.editor import editing, forms
from worlds.editor.schema_text import ColumnPlan


def sent(fields):
    data = QueryDict(mutable=True)
    data.update({name: value for name, value in fields.items() if value is not None})
    return data


@pytest.mark.parametrize("name", bundled_names())
def test_an_untouched_table_form_changes_no_column(name):
    world = bundled_world(name)
    for table in world.tables.values():
        fields = {}
        for row in forms.column_rows(table):
            plan = row.plan
            kind = f"table:{plan.references.table}" if plan.references else plan.kind
            shown = {"kind": kind, "choices": "", "default": row.default, "required": plan.required or None}
            shown |= {f"choice.{number}": choice for number, choice in enumerate(plan.choices)}
            fields |= {f"{row.field}.{part}": value for part, value in ({"label": plan.label} | shown).items()}
        data = sent(fields | {"irreversible": table.irreversible or None})
        for column in table.columns.values():
            ticked = [str(column.choices.index(choice)) for choice in column.irreversible]
            data.setlist(f"column.{column.name}.irreversible", ticked)
        read = forms.read_table(world, table, data)
        assert read.irreversible == table.irreversible
        assert read.columns == [ColumnPlan.of(column) for column in table.columns.values()]


@pytest.mark.parametrize("name", bundled_names())
def test_an_untouched_tool_form_changes_no_declaration(name):
    world, files = bundled_world(name), files_in(bundled_folder(name))
    bodies = {
        tool: body for path in files if path.startswith("tools/") for tool, body in read_yaml(files[path]).items()
    }
    for tool in world.tools.values():
        body, fields = bodies[tool.name], {"about": tool.description}
        for role in forms.roles_of(tool, body):
            fields |= {f"{role}.{one}": forms.way_of(body, role, one) for one in world.tables[tool.table].columns}
        for number, row in enumerate(forms.guard_rows(world, tool, body)):
            parts = vars(row.sentence) if row.sentence else {"sql": row.sql}
            fields |= {f"guard.{number}.{part}": value for part, value in (parts | {"say": row.say}).items()}
        written = {}
        editing.put_tool(written, tool.name, forms.read_tool(world, tool, body, sent(fields)), tool.table)
        guards = [{key: text.strip() for key, text in guard.items()} for guard in body.get("guards", [])]
        tidy = body | {"about": tool.description, "guards": guards}
        assert read_tool(editing.tool_body(written, tool.name)[1]).model_dump() == read_tool(tidy).model_dump()

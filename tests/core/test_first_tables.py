import json
import os
import subprocess
import sys

from tests.site import throwaway_database

# Names of constraints and the order of columns are left out: Django finds both by looking.
DESCRIBE = """
import json, sys
import django
django.setup()
from django.core.management import call_command
from django.db import connection
from core.first_tables import create_tables

create_tables() if sys.argv[1] == "models" else call_command("migrate", verbosity=0)
unused = {"auth_group_permissions", "auth_permission", "django_content_type"}  # Django's own, and it treats them apart
look, found = connection.introspection, {}
with connection.cursor() as cursor:
    for table in set(look.table_names(cursor)) - unused:
        columns = [(c.name, c.type_code, c.display_size, c.null_ok) for c in look.get_table_description(cursor, table)]
        rules = [sorted(rule.items()) for rule in look.get_constraints(cursor, table).values()]
        cursor.execute(f"SELECT count(*) FROM {table}")
        found[table] = [sorted(map(repr, columns)), sorted(map(repr, rules)), cursor.fetchone()[0]]
    triggers = "name FROM sqlite_schema WHERE type = 'trigger'", "tgname FROM pg_trigger WHERE NOT tgisinternal"
    cursor.execute(f"SELECT {triggers[connection.vendor == 'postgresql']}")
    found["triggers"] = sorted(cursor.fetchall())
    cursor.execute("SELECT app, name FROM django_migrations")
    found["applied"] = sorted(cursor.fetchall())
print(json.dumps(found))
"""


def tables_from(source, folder):
    with throwaway_database() as variables:
        home = {"GOLDSMITH_HOME": str(folder / source), "DJANGO_SETTINGS_MODULE": "goldsmith.settings"}
        command = [sys.executable, "-c", DESCRIBE, source]
        return json.loads(subprocess.check_output(command, env=os.environ | variables | home))


def test_the_models_give_what_the_migrations_give(tmp_path):
    direct = tables_from("models", tmp_path)
    assert direct["triggers"]
    assert direct == tables_from("migrations", tmp_path)

import pkgutil
from importlib import import_module

from django.urls import path

from goldsmith.api import endpoints, reference
from goldsmith.api.routing import patterns

for module in pkgutil.iter_modules(endpoints.__path__):
    import_module(f"{endpoints.__name__}.{module.name}")

urlpatterns = [
    path("", reference.reference, name="api-reference"),
    path("schema/", reference.schema, name="api-schema"),
    *patterns(),
    path("<path:rest>", reference.unknown, name="api-unknown"),
]

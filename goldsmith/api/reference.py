"""The schema, as a file and as a page. Both are open to all: they hold nothing of any project."""

from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from core.error_pages import error_body
from core.templating import rendered
from goldsmith.api.schema import document

Schema = dict[str, Any]
Words = list[tuple[str, bool]]  # Each piece of text, and whether it names a shape.


@login_not_required
@csrf_exempt
def schema(request: HttpRequest) -> HttpResponse:
    if request.method not in ("GET", "HEAD"):
        return JsonResponse(error_body(405, "The schema can only be read."), status=405, headers={"Allow": "GET, HEAD"})
    return JsonResponse(document())


@login_not_required
@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "goldsmith/api/reference.html", {"listing": _listing()})


@cache
def _listing() -> str:
    """Render the list of endpoints and shapes, which is long and the same for everyone."""
    groups: dict[str, list[Schema]] = {}
    for address, methods in document()["paths"].items():
        for method, operation in methods.items():
            groups.setdefault(operation["tags"][0], []).append(_operation(method, address, operation))
    shapes = [
        {"name": name, "about": shape.get("description"), "fields": _fields(shape), "type": _words(shape)}
        for name, shape in document()["components"]["schemas"].items()
    ]
    return rendered("goldsmith/api/listing.html", groups=sorted(groups.items()), shapes=shapes)


@login_not_required
@csrf_exempt
def unknown(request: HttpRequest, rest: str) -> HttpResponse:
    """Answer 404. Django would redirect an address that lacks its last slash, and a client would drop its body."""
    message = "The API has no such address. Each ends with a slash, and /api/v1/ lists them."
    return JsonResponse(error_body(404, message), status=404)


def _operation(method: str, address: str, operation: Schema) -> Schema:
    query = [
        {
            "name": one["name"],
            "required": one.get("required"),
            "type": _words(one["schema"]),
            "about": one.get("description"),
        }
        for one in operation.get("parameters", [])
        if one["in"] == "query"
    ]
    parts = {"Body": operation.get("requestBody", {})}
    parts |= {f"Answer {status}": answer for status, answer in operation["responses"].items()}
    shapes = [
        (label, _words(content["schema"]) if kind == "application/json" else [(kind, False)])
        for label, part in parts.items()
        for kind, content in part.get("content", {}).items()
    ]
    return operation | {"method": method.upper(), "address": address, "query": query, "shapes": shapes}


def _fields(shape: Schema) -> list[Schema]:
    required = shape.get("required", ())
    return [
        {"name": name, "required": name in required, "type": _words(field), "about": field.get("description")}
        for name, field in shape.get("properties", {}).items()
    ]


def _words(shape: Schema) -> Words:
    if "$ref" in shape:
        return [(shape["$ref"].rpartition("/")[2], True)]
    if choices := shape.get("anyOf") or shape.get("oneOf"):
        return [word for choice in choices for word in (("or", False), *_words(choice))][1:]
    if "enum" in shape or "const" in shape:
        return [(" or ".join(f'"{value}"' for value in shape.get("enum") or [shape["const"]]), False)]
    if "results" in shape.get("properties", {}):
        return [("a page:", False), *_words(shape["properties"]["results"])]
    for key, lead in (("items", "list of"), ("additionalProperties", "by name,")):
        if isinstance(shape.get(key), dict):
            return [(lead, False), *_words(shape[key])]
    return [(str(shape.get("format") or shape.get("type", "anything")), False)]

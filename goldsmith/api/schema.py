"""Tells drf-spectacular what each endpoint's signature says."""

import inspect
from functools import cache
from typing import Any, cast, get_args

from drf_spectacular.authentication import SessionScheme
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from pydantic import TypeAdapter

from core.repeats import HEADER
from goldsmith.api.routing import ENDPOINTS, Endpoint, EndpointView
from goldsmith.api.shapes import Error

REFERENCE = "#/components/schemas/{model}"
FILE = {"type": "string", "format": "binary"}
UPLOAD = {"type": "object", "properties": {"files": {"type": "array", "items": FILE}}, "required": ["files"]}
IF_MATCH = OpenApiParameter(
    "If-Match", location="header", description="The ETag that you read. If that has changed since, the answer is 409."
)
KEY = OpenApiParameter(
    HEADER, location="header", description="Any random text. The same request with the same key is done only once."
)
WHO = {
    "account": "For anyone who has an account.",
    "view": "For the project's members.",
    "write": "For authors, reviewers and leads.",
    "review": "For reviewers and leads.",
    "manage": "For leads.",
    "admin": "For admins.",
}


@cache
def document() -> dict[str, Any]:
    generator: Any = SchemaGenerator
    return dict(generator().get_schema(public=True))


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "goldsmith.api.gate.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class BrowserScheme(SessionScheme):  # type: ignore[no-untyped-call]
    target_class = "goldsmith.api.gate.BrowserAuthentication"


class EndpointSchema(AutoSchema):
    @property
    def endpoint(self) -> Endpoint:
        return cast(EndpointView, self.view).endpoints[self.method]

    def get_operation_id(self) -> str:
        return self.endpoint.function.__name__

    def get_summary(self) -> str:
        return self.get_operation_id().replace("_", " ").capitalize()

    def get_description(self) -> str:  # type: ignore[override]
        versions = "Gives an ETag." if self.method == "GET" else "Takes an If-Match."
        parts = inspect.getdoc(self.endpoint.function), self.endpoint.values and versions, WHO[self.endpoint.needs]
        return " ".join(filter(None, parts))

    def get_tags(self) -> list[str]:
        return [self.endpoint.function.__module__.rpartition(".")[2]]

    def get_override_parameters(self) -> list[Any]:
        shape = self.endpoint.query.model_json_schema() if self.endpoint.query else {}
        headers = [IF_MATCH] if self.endpoint.values and self.method != "GET" else []
        headers += [KEY] if self.method == "POST" else []
        return headers + [
            OpenApiParameter(
                name, field, required=name in shape.get("required", ()), description=field.pop("description", "")
            )
            for name, field in shape.get("properties", {}).items()
        ]

    def get_request_serializer(self) -> Any:
        takes = self.endpoint.takes
        if "files" in takes:
            return {"multipart/form-data": UPLOAD}
        return {"application/json": _reference(takes["body"])} if "body" in takes else None

    def get_response_serializers(self) -> Any:
        one, refusal = self.endpoint, OpenApiResponse(_reference(Error), "Why it was refused.")
        if one.shows is None:
            return {204: OpenApiResponse(description="Done."), "4XX": refusal}
        if isinstance(one.shows, str):
            return {(200, one.shows): OpenApiResponse(FILE, "A file."), "4XX": refusal}
        shown = _reference(one.shows)
        answers = {one.status: OpenApiResponse(_page_of(shown) if one.paged else shown, "Done."), "4XX": refusal}
        if type(None) in get_args(inspect.signature(one.function).return_annotation):
            answers[204] = OpenApiResponse(description="There is none.")
        return answers


def add_shapes(result: dict[str, Any], **_: object) -> dict[str, Any]:
    shapes = {Error, *(one.takes.get("body") for one in ENDPOINTS), *(one.shows for one in ENDPOINTS)}
    named: list[Any] = [(shape, "validation", TypeAdapter(shape)) for shape in shapes if isinstance(shape, type)]
    _keys, schemas = TypeAdapter.json_schemas(named, ref_template=REFERENCE)
    result["components"]["schemas"] = schemas["$defs"]
    for operation in (operation for methods in result["paths"].values() for operation in methods.values()):
        if "requestBody" in operation:
            operation["requestBody"]["required"] = True
    return result


def _reference(shape: type) -> dict[str, str]:
    return {"$ref": REFERENCE.format(model=shape.__name__)}


def _page_of(item: dict[str, str]) -> dict[str, object]:
    properties = {
        "count": {"type": "integer"},
        "next": {"type": ["string", "null"]},
        "results": {"type": "array", "items": item},
    }
    return {"type": "object", "properties": properties, "required": list(properties)}

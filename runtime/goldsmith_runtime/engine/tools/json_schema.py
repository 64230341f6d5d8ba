"""The JSON Schema of a tool's arguments."""

from collections.abc import Sequence

from goldsmith_runtime.engine.tools.parameters import Parameter

_JSON_TYPES = {"text": "string", "instant": "string", "list": "array"}


def object_schema(parameters: Sequence[Parameter]) -> dict[str, object]:
    return {
        "type": "object",
        "properties": {parameter.name: _schema(parameter) for parameter in parameters},
        "required": [parameter.name for parameter in parameters if parameter.declared.required],
        "additionalProperties": False,
    }


def _schema(parameter: Parameter) -> dict[str, object]:
    argument, declared = parameter.single, parameter.declared
    description = argument.description
    schema = object_schema(parameter.fields) if parameter.fields else {}
    schema["type"] = _JSON_TYPES.get(argument.type, argument.type)
    if declared.separator:
        among = f" of {', '.join(argument.choices)}" if argument.choices else ""
        description += f" One or more{among}, separated by {declared.separator!r}."
        return {"type": "string", "description": description}
    if declared.pairs:
        schema["additionalProperties"] = {"type": "string"}
    if argument.choices:
        schema["enum"] = list(argument.choices)
    if declared.min is not None:
        schema["minimum"] = declared.min
    if declared.max is not None:
        schema["maxLength" if argument.type == "text" else "maximum"] = declared.max
    if argument.type == "instant":
        timed = not (parameter.column and parameter.column.date_only)
        description += " Write it as YYYY-MM-DD or YYYY-MM-DD HH:MM:SS." if timed else " Write it as YYYY-MM-DD."
    if declared.format:
        description += f" Write it like {declared.format.example}."
    if declared.many:
        return {"type": "array", "items": schema, "description": description}
    return {**schema, "description": description}

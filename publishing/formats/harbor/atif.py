"""A conversation in the Agent Trajectory Interchange Format."""

from typing import Any

from goldsmith_runtime.providers.transcript import Turn


def trajectory(session: str, model: str | None, turns: list[Turn], extra: dict[str, Any]) -> dict[str, Any]:
    """With no model, it is the gold. ATIF keeps a call's answer in the step that made it."""
    steps: list[dict[str, Any]] = []
    for turn in turns:
        if turn.call:
            results = steps[-1].setdefault("observation", {"results": []})["results"]
            results.append({"source_call_id": turn.call.id, "content": turn.text})
            continue
        steps.append({"step_id": len(steps) + 1, "source": turn.role, "message": turn.text})
        if turn.reasoning:
            steps[-1]["reasoning_content"] = turn.reasoning
        if turn.calls:
            steps[-1]["tool_calls"] = [
                {"tool_call_id": call.id, "function_name": call.name, "arguments": call.arguments}
                for call in turn.calls
            ]
    agent = {"name": "goldsmith-trial", "model_name": model} if model else {"name": "goldsmith-gold"}
    return {
        "schema_version": "ATIF-v1.5",
        "session_id": session,
        "agent": {**agent, "version": "1"},
        "steps": steps,
        "extra": extra,
    }

"""A conversation in the Agent Trajectory Interchange Format."""

from goldsmith_runtime.providers.transcript import Turn


def trajectory(session: str, model: str | None, turns: list[Turn], extra: dict[str, object]) -> dict[str, object]:
    """Write a model's conversation, or with no model the gold's. ATIF keeps an answer in the step of its call."""
    steps: list[dict[str, object]] = []
    results: list[dict[str, str]] = []  # of the latest step
    for turn in turns:
        if turn.call:
            steps[-1]["observation"] = {"results": results}
            results.append({"source_call_id": turn.call.id, "content": turn.text})
            continue
        steps.append({"step_id": len(steps) + 1, "source": turn.role, "message": turn.text})
        results = []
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

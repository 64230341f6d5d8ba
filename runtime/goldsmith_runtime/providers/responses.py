"""The client for OpenAI's Responses API."""

from openai.types.responses import Response
from pydantic_ai.models.openai import OpenAIResponsesModel


class ResponsesModel(OpenAIResponsesModel):
    def _process_provider_details(self, response: Response) -> dict[str, str]:
        """Keep the response's status, which pydantic-ai drops from a refusal. The method is meant for subclasses."""
        return {"status": response.status or "completed"}

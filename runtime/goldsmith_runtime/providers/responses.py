"""The client for OpenAI's Responses API."""

from openai.types.responses import Response
from pydantic_ai.models.openai import OpenAIResponsesModel


class ResponsesModel(OpenAIResponsesModel):
    def _process_provider_details(self, response: Response) -> dict[str, str]:
        """Keep the status, which the library drops from a refusal. It documents this method for subclasses."""
        return {"status": response.status or "completed"}

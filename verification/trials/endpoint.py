"""Where a model is, how it is asked and what it costs."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

CHARACTERS_IN_A_TOKEN = 4
MILLION = 1_000_000
SMALLEST_AMOUNT = Decimal("0.000001")


class Provider(NamedTuple):
    label: str
    key_variable: str  # where its key is looked for when the model names no other place
    price_list: str  # its name in genai-prices


PROVIDERS = {
    "openai": Provider("OpenAI", "OPENAI_API_KEY", "openai"),
    "azure": Provider("Azure OpenAI", "AZURE_OPENAI_API_KEY", "azure"),
    "anthropic": Provider("Anthropic", "ANTHROPIC_API_KEY", "anthropic"),
    "bedrock": Provider("Amazon Bedrock", "AWS_BEARER_TOKEN_BEDROCK", "aws"),
    "gemini": Provider("Google Gemini", "GEMINI_API_KEY", "google"),
    "vertex": Provider("Google Vertex AI", "GOOGLE_API_KEY", "google"),
    "compatible": Provider("OpenAI-compatible server", "", ""),
}
EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


@dataclass(frozen=True)
class Price:
    """US dollars for a million tokens."""

    input: Decimal
    output: Decimal
    cached_input: Decimal

    def of(self, input_tokens: int, output_tokens: int, cached_tokens: int = 0) -> Decimal:
        fresh = max(input_tokens - cached_tokens, 0)
        total = fresh * self.input + cached_tokens * self.cached_input + output_tokens * self.output
        return (total / MILLION).quantize(SMALLEST_AMOUNT)


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    base_url: str = ""
    region: str = ""
    key: str = field(default="", repr=False)
    effort: str = ""  # empty leaves it to the provider
    max_tokens: int = 16_000
    timeout: float = 600
    price: Price | None = None


def listed_price(provider: str, model: str) -> Price | None:
    """From the list that genai-prices ships with. Where a price rises with the prompt's length, the lowest."""
    if not PROVIDERS[provider].price_list:
        return None
    from genai_prices import Usage, calc_price

    sample = 1000

    def rate(usage: Usage) -> Decimal:
        return calc_price(usage, model, provider_id=PROVIDERS[provider].price_list).total_price * MILLION / sample

    try:
        cached = rate(Usage(input_tokens=sample, cache_read_tokens=sample))
        return Price(rate(Usage(input_tokens=sample)), rate(Usage(output_tokens=sample)), cached)
    except LookupError:
        return None

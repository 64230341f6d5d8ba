"""Where a model is, how it is asked and what it costs."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from goldsmith_runtime.errors import UserError
from goldsmith_runtime.providers.transcript import Usage

CHARACTERS_IN_A_TOKEN = 4
MILLION = 1_000_000
SMALLEST_AMOUNT = Decimal("0.000001")
# Anthropic, Bedrock and OpenAI all charge this much of the input price for a token that is written to their cache.
CACHE_WRITE_RATE = Decimal("1.25")
AZURE_ADDRESS = re.compile(r"https://[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.com(/.*)?")
OPENAI_ADDRESS = re.compile(rf"https://(\w+\.)?api\.openai\.com(/.*)?|{AZURE_ADDRESS.pattern}")
COMMON_TOOL_LIMIT = 128


class BadSetting(UserError):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class Provider(NamedTuple):
    label: str
    key_variable: str  # where its key is looked for when the model names no other place
    price_list: str  # its name in genai-prices
    max_tools: int | None = None  # in one request, where its documents name a limit


PROVIDERS = {
    "openai": Provider("OpenAI", "OPENAI_API_KEY", "openai"),
    "azure": Provider("Azure OpenAI", "AZURE_OPENAI_API_KEY", "azure"),
    "anthropic": Provider("Anthropic", "ANTHROPIC_API_KEY", "anthropic"),
    "bedrock": Provider("Amazon Bedrock", "AWS_BEARER_TOKEN_BEDROCK", "aws"),
    "gemini": Provider("Google Gemini", "GEMINI_API_KEY", "google", 512),
    "vertex": Provider("Google Vertex AI", "GOOGLE_API_KEY", "google", 512),
    "compatible": Provider("OpenAI-compatible server", "", ""),
}
EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


@dataclass(frozen=True)
class Price:
    """US dollars for a million tokens."""

    input: Decimal
    output: Decimal
    cached_input: Decimal
    cache_write: Decimal

    def of(self, usage: Usage) -> Decimal:
        fresh = max(usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens, 0)
        cached = usage.cached_tokens * self.cached_input + usage.cache_write_tokens * self.cache_write
        total = fresh * self.input + cached + usage.output_tokens * self.output
        return (total / MILLION).quantize(SMALLEST_AMOUNT)

    def most_for(self, input_tokens: int, output_tokens: int) -> Decimal:
        """Return the cost of a call if every token that it reads is charged at the dearest rate."""
        written = input_tokens if self.cache_write > self.input else 0
        return self.of(Usage(input_tokens=input_tokens, cache_write_tokens=written, output_tokens=output_tokens))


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
    base_model: str = ""  # the provider's usual name for it, where `model` is a deployment, an ARN or an alias

    @property
    def usual_name(self) -> str:
        return self.base_model or self.model


def listed_price(provider: str, model: str) -> Price | None:
    """Look a model up in genai-prices. Where its price rises with the prompt's length, return the lowest."""
    if not PROVIDERS[provider].price_list:
        return None
    import genai_prices

    sample = 1000

    def rate(*kinds: str) -> Decimal:
        usage = genai_prices.Usage(**dict.fromkeys(kinds, sample))
        cost = genai_prices.calc_price(usage, model, provider_id=PROVIDERS[provider].price_list).total_price
        return cost * MILLION / sample

    try:
        read, written = rate("input_tokens", "cache_read_tokens"), rate("input_tokens", "cache_write_tokens")
        return Price(rate("input_tokens"), rate("output_tokens"), read, written)
    except LookupError:
        return None


def listed_tool_limit(provider: str, base_url: str) -> int | None:
    """OpenAI and Azure limit the tools of a chat completion. The Responses API is documented with no limit."""
    if provider == "compatible" and OPENAI_ADDRESS.fullmatch(base_url):
        return COMMON_TOOL_LIMIT
    return PROVIDERS[provider].max_tools

#!/usr/bin/env python3
"""Writes Troupe's catalogue of models from LiteLLM's table of windows and prices.

Usage: config/generate-catalogue.py PATH/TO/model_prices_and_context_window.json
"""

import json
import re
import sys
from pathlib import Path

CATALOGUE = Path(__file__).parent / "src/main/resources/dev/troupe/config/models/catalogue.txt"
HEADER = """\
# Written by config/generate-catalogue.py from the table of LiteLLM (MIT licence). Make corrections in that script.
# Sizes are in tokens, and list prices are in US dollars per million tokens.
# The last three columns are optional: above that many input tokens, the input and output prices are multiplied.
#
# model window max-output input output cache-read cache-write above input-factor output-factor
"""
PROVIDERS = ("anthropic", "openai", "gemini", "deepseek")
NOT_FOR_AGENTS = re.compile(r"^ft:|audio|realtime|search|computer-use|robotics|image|gemma|learnlm|-exp")
DATE = re.compile(r"-\d{4}-?\d{2}-?\d{2}$")

# These rows replace the table's, or add a model that it lacks. Where sources disagree on a price, the higher one is
# here, so that a cost limit holds.
CORRECTIONS = {
    "anthropic/claude-opus-5-6": (1_000_000, 128_000, 4, 20, 0.2, 5),
    "anthropic/claude-sonnet-5-6": (1_000_000, 128_000, 2, 10, 0.2, 2.5),
    # This is the reported price from 1 January 2027.
    "gemini/gemini-3.8-flash": (1_048_576, 65_536, 1.5, 7.5, 0.15, 1.5),
    # Sources disagree on the output cap of the Gemini 4 models. The lower cap is never refused.
    "gemini/gemini-4-argon": (1_048_576, 32_768, 4, 20, 0.2, 4),
    "gemini/gemini-4-carbon": (1_048_576, 32_768, 4, 20, 0.2, 4),
    "gemini/gemini-4-hydrogen": (1_048_576, 65_536, 1.5, 7.5, 0.075, 1.5),
    "gemini/gemini-4-neon": (1_048_576, 65_536, 3, 15, 0.15, 3),
}


def row(entry):
    """The columns after the model's name, or None if the entry lacks a size or a price."""
    needed = ("max_input_tokens", "max_output_tokens", "input_cost_per_token", "output_cost_per_token")
    if not all(entry.get(key) for key in needed):
        return None
    window, max_output, price_in, price_out = (entry[key] for key in needed)
    prices = (price_in, price_out, entry.get("cache_read_input_token_cost") or price_in,
              entry.get("cache_creation_input_token_cost") or price_in)
    columns = (window, max_output, *(price * 1e6 for price in prices))
    for key, price in entry.items():
        if tier := re.fullmatch(r"input_cost_per_token_above_(\d+)k_tokens", key):
            output = entry.get(key.replace("input", "output", 1), price_out)
            return (*columns, int(tier[1]) * 1000, price / price_in, output / price_out)
    return columns


def main(table):
    rows = {}
    for name, entry in json.loads(Path(table).read_text()).items():
        provider = entry.get("litellm_provider")
        model = name.removeprefix(f"{provider}/")
        if (provider in PROVIDERS and entry.get("mode") in ("chat", "responses") and entry.get("supports_function_calling")
                and not NOT_FOR_AGENTS.search(model) and row(entry)):
            rows[f"{provider}/{model}"] = row(entry)
    # Troupe looks a dated snapshot up under its undated name, so only one that differs needs a row.
    rows = {name: columns for name, columns in rows.items()
            if not DATE.search(name) or rows.get(DATE.sub("", name)) != columns}
    lines = [" ".join([name, *(f"{round(number, 6):.12g}" for number in columns)])
             for name, columns in sorted((rows | CORRECTIONS).items())]
    CATALOGUE.write_text(HEADER + "\n".join(lines) + "\n")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)

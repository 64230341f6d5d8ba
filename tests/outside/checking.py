"""What the two checks against outside runners share. Neither fetches, builds or changes a checkout."""

import argparse
import os
import sys
from pathlib import Path

from tests.site import Site

SAMPLES = Path(__file__).resolve().parents[2] / "authoring" / "samples"


def parser_for(description, must_hold):
    def checkout(text):
        if not Path(text, must_hold).exists():
            raise argparse.ArgumentTypeError(f"{text} has no {must_hold}")
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--checkout", type=checkout, required=True, help="an unmodified checkout")
    parser.add_argument("--python", type=os.path.abspath, required=True, help="a Python with its requirements")
    parser.add_argument("--tasks", type=Path, nargs="*", default=[], help="files to import beside the sample tasks")
    return parser


def empty_site(folder):
    site = Site(folder, {})
    for name in ("DATABASE_URL", "GOLDSMITH_GYM_TOKEN"):
        site.environment.pop(name, None)
    return site


def goldsmith(site, *arguments):
    done = site.run(*arguments)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    return done.stdout


def bare_environment(folder, **variables):
    """No keys and no proxies, and nothing that their libraries would fetch or report."""
    quiet = ["HF_HUB_OFFLINE", "HF_HUB_DISABLE_TELEMETRY", "PYTHONDONTWRITEBYTECODE"]
    own = {"HOME": str(folder), "TMPDIR": str(folder), "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    return {"PATH": os.environ["PATH"], **dict.fromkeys(quiet, "1"), **own, **variables}


def report(claim, held):
    """`held` says, for each task, whether the claim did."""
    short = [key for key, ok in held.items() if not ok]
    print(f"{claim}: {len(held) - len(short)} of {len(held)}", *(f"  not {key}" for key in short), sep="\n", flush=True)
    return bool(held) and not short

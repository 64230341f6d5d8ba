"""The two layouts of an EnterpriseOps-Gym dataset: for Goldsmith's gym, and for the original servers."""

from functools import partial

from goldsmith_runtime.task_file.gym_context import DEFAULT_PORT
from publishing.formats.enterpriseops_gym.task_config import LAYOUT, PORTABLE_LAYOUT
from publishing.formats.enterpriseops_gym.writer import write
from publishing.formats.writing.layout import Layout

_USAGE = """\
```python
from datasets import load_dataset

tasks = load_dataset("path/to/this/folder", "oracle")
golds = load_dataset("path/to/this/folder", "gold")
```

Each config has a split for each world, and `hybrid` for tasks of several. `oracle` has the columns that
EnterpriseOps-Gym's runner accepts, with the tools that each task offers and its policy in `system_prompt`.
`plus_5_tools`, `plus_10_tools` and `plus_15_tools` add up to that many tools which the task does not need. `gold` has
each task's gold run, plan, reply and `review_status` (`approved` or `unreviewed`): never show it to the agent.
`gym_servers_config`, `verifiers` and `gold` are JSON strings.

Start the runner in this folder, with `--hf_dataset "$PWD" --mode oracle --domain SPLIT`. It looks for `seeds/` in its
working directory, and only logs a seed that it cannot find.

"""


def _is_of_one_world(worlds: list[str]) -> bool:
    """Tell whether a task has one world. With two, the runner hides the second world's tools of the same name."""
    return len(worlds) == 1


ENTERPRISEOPS_GYM = Layout(
    name=LAYOUT,
    title="EnterpriseOps-Gym",
    summary="A Hugging Face dataset. The agent gets a single request; the result is checked with SQL.",
    usage=f"{_USAGE}The tasks look for their worlds at 127.0.0.1:{DEFAULT_PORT}, where `goldsmith gym` serves them.",
    write=write,
    suits=_is_of_one_world,
    needs_state_as_sql=True,
)
ENTERPRISEOPS_GYM_PORTABLE = Layout(
    name=PORTABLE_LAYOUT,
    title="Portable gym tasks",
    summary="The same, with longer SQL that needs nothing of Goldsmith's, for the benchmark's original servers.",
    usage=f"{_USAGE}The tasks have the original servers' addresses. To tell that nothing else changed, their SQL "
    "carries checksums of the seed, so editing a seed makes its tasks fail.",
    write=partial(write, portable=True),
    suits=_is_of_one_world,
    needs_state_as_sql=True,
)

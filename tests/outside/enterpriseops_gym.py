"""Runs EnterpriseOps-Gym's evaluate.py on our export and our gym, with a scripted model on loopback.

Run it from the project's root, with the gym's usual port free:
    python -m tests.outside.enterpriseops_gym --checkout PATH --python ITS_PYTHON --own-task JSON --own-seed SQL
"""

import json
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pyarrow.parquet

from goldsmith_runtime.task_file.gym_context import DEFAULT_PORT
from tests.model_server import ModelServer, calls, says
from tests.outside.checking import SAMPLES, bare_environment, empty_site, goldsmith, parser_for, report
from tests.site import wait_for

GYM = f"http://127.0.0.1:{DEFAULT_PORT}"
IDLE_REPLY = "Nothing comes to mind."
# What its published ITSM task asks for.
OWN_GOLD = [
    {"name": "find_incident_by_number", "arguments": {"number": "INC0000003"}},
    {"name": "update_incident", "arguments": {"incident_id": "INC_003", "impact": "high", "priority": "high"}},
    {
        "name": "link_new_incident_sla",
        "arguments": {"incident_id": "INC_003", "sla_def_id": "SLA_002", "start_time": "2025-12-12 17:25:11"},
    },
]


def scripted(golds):
    """Plays the gold of the request that it is sent. As the judge, it accepts any reply but the idle agent's."""

    def script(request):
        system, asked, *rest = request.messages
        if "tools" not in request.body:
            return says(json.dumps({"score": 1 if IDLE_REPLY in asked["content"] else 10}))
        if golds is None:
            return says(IDLE_REPLY)
        offered = {tool["function"]["name"] for tool in request.body["tools"]}
        steps, reply = golds[system["content"], asked["content"]]
        steps = [step for step in steps if step["name"] in offered or not step.get("expect_refusal")]
        done = sum(message["role"] == "assistant" for message in rest)
        return calls(steps[done]["name"], steps[done]["arguments"]) if done < len(steps) else says(reply or "Done.")

    return script


def evaluate(options, folder, golds, *source):
    """The runner's first run of each task, by the task's id."""
    with tempfile.TemporaryDirectory() as name, ModelServer(scripted(golds)) as model:
        scratch = Path(name)
        config = {"llm_provider": "vllm", "llm_model": "scripted", "llm_api_key": "none", "llm_api_endpoint": model.url}
        (scratch / "model.json").write_text(json.dumps(config))
        command = [options.python, options.checkout / "evaluate.py", *source, "--num_runs", "1", "--concurrency", "4"]
        command += ["--llm_config", scratch / "model.json", "--output_folder", scratch / "out"]
        done = subprocess.run(command, cwd=folder, env=bare_environment(scratch), capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr[-4000:])
        files = scratch.glob("out/run_1/results_*.json")
        return {f.stem.removeprefix("results_").split("__", 2)[-1]: json.loads(f.read_text())["runs"][0] for f in files}


def passed(run):
    return run is not None and run["overall_success"]


def failed(run, by_sql=False):
    """On a verifier's verdict, and not because something broke."""
    results = list((run or {}).get("verification_results", {}).values())
    failures = [result for result in results if not result["passed"] and ("query" in result or not by_sql)]
    return bool(failures) and not any("error" in result for result in results)


def check_export(options, site, folder):
    goldsmith(site, "export", folder, "--format", "enterpriseops-gym", "--drafts")
    tasks, written = (pyarrow.parquet.read_table(folder / name).to_pylist() for name in (options.mode, "gold"))
    answers = {row["task_id"]: (json.loads(row["gold"]), row["reply"]) for row in written}
    golds = {(task["system_prompt"], task["user_prompt"]): answers[task["task_id"]] for task in tasks}
    source = ["--hf_dataset", folder, "--mode", options.mode, "--domain", *sorted({task["domain"] for task in tasks})]
    gold, idle = (evaluate(options, folder, each, *source) for each in (golds, None))
    results = [
        report("Golds that pass", {key: passed(gold.get(key)) for key in answers}),
        report("Idle runs that fail", {key: failed(idle.get(key)) for key in answers}),
    ]
    by_reply = [key for key in answers if failed(idle.get(key)) and not failed(idle[key], by_sql=True)]
    print(f"Of those, failed only by the scripted judge or for a missing call: {len(by_reply)} {by_reply}")
    return all(results)


def check_own_task(options, folder):
    task = json.loads(options.own_task.read_text())
    task["gym_servers_config"][0].update(
        mcp_server_url=f"{GYM}/itsm", seed_database_file=str(options.own_seed.resolve())
    )
    folder.mkdir()
    (folder / "own.json").write_text(json.dumps(task))
    golds = {(task["system_prompt"], task["user_prompt"]): (OWN_GOLD, None)}
    gold, idle = (evaluate(options, folder, each, "--configs_folder", folder).get("own") for each in (golds, None))
    return report("Its own task", {"passed when done": passed(gold), "failed when idle": failed(idle, by_sql=True)})


def main():
    parser = parser_for(__doc__, "evaluate.py")
    parser.add_argument("--own-task", type=Path, required=True, help="its published ITSM task")
    parser.add_argument("--own-seed", type=Path, required=True, help="that task's seed")
    parser.add_argument("--mode", default="oracle", help="the config to run")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        site = empty_site(folder)
        stack.callback(site.stop)
        goldsmith(site, "import", *sorted(SAMPLES.glob("*/*.json")), *options.tasks)
        gym = site.spawn("gym")
        wait_for(lambda: "Ctrl-C" in site.log() or gym.poll() is not None)
        if gym.poll() is not None:
            sys.exit(site.log())
        results = [check_own_task(options, folder / "own"), check_export(options, site, folder / "export")]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

import shlex
from argparse import ArgumentParser
from pathlib import Path

from benchmarks import people
from benchmarks.scratch import opened, scratch_site
from tests.site import Site


def main() -> int:
    parser = ArgumentParser("python -m benchmarks.people", description=people.__doc__)
    parser.add_argument("--people", type=int, default=160)
    parser.add_argument("--tasks", type=int, default=11_500)
    parser.add_argument("--seconds", type=int, default=180, help="how long is measured")
    parser.add_argument("--warm-up", type=int, default=60, help="seconds before that, in which people arrive")
    parser.add_argument("--serve", default="--processes 2", help="options for `goldsmith serve`")
    kept = "keep the home here, and fill the empty database that DATABASE_URL names, so that the next run can use both"
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help=kept)
    options = parser.parse_args()
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    with opened(Site(options.keep, {})) if options.keep else scratch_site() as site:
        from benchmarks.people import running

        project = running.filled_project(options.people, options.tasks)
        site.serve(*shlex.split(options.serve))
        site.wait_until_healthy()
        return 0 if running.measure(site, project, options.people, options.warm_up, options.seconds) else 1


if __name__ == "__main__":
    raise SystemExit(main())

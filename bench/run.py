"""Times target/release/ciyi beside its peers and prints a Markdown table."""

import argparse
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import report
from jobs import JOBS
from process import RunError
from setting import CACHE, Setting, data_folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=data_folder(), metavar="DIR")
    parser.add_argument("--only", default="train,embed,search,map", metavar="NAME,...")
    parser.add_argument("--quick", action="store_true", help="use much smaller slices")
    parser.add_argument("--threads", type=int, default=os.cpu_count(), metavar="N")
    parser.add_argument("--workspace", type=Path, metavar="DIR", help="with the news and CWN")
    args = parser.parse_args()
    names = args.only.split(",")
    if not set(names) <= set(JOBS):
        parser.error(f"--only takes some of {', '.join(JOBS)}")
    if not args.data.is_dir():
        parser.error(f"{args.data} is not a folder; name the data with --data or CIYI_DATA")

    CACHE.mkdir(parents=True, exist_ok=True)
    workspace = args.workspace and args.workspace.resolve()
    rows = []
    for name in names:
        print(f"running {name}", file=sys.stderr)
        with TemporaryDirectory(dir=CACHE) as scratch:
            setting = Setting(
                args.data.resolve(), Path(scratch), args.threads, args.quick, workspace
            )
            done = JOBS[name](setting)
        print(report.table(done), file=sys.stderr)
        rows += done
    print(report.table(rows), report.machine(args.threads), sep="\n\n")


if __name__ == "__main__":
    try:
        main()
    except (RunError, FileNotFoundError) as error:
        sys.exit(str(error))

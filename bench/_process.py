"""One function in a process of its own, called over standard input and output, a line at a time.

It imports nothing that the function would not, so its memory is the function's.
"""

import json
import os
import re
import resource
import sys
import time
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

TIMEOUT_S = 900  # a busy machine must not cut a function short; its CPU time is reported instead


def peak_mb() -> float:
    """With its largest child, which for `run_code` is the interpreter."""
    # Not getrusage, which starts from the size of the parent process.
    own_kb = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])
    return (own_kb + resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) / 1024


def lambda_context(name: str) -> SimpleNamespace:
    end = time.monotonic() + TIMEOUT_S
    return SimpleNamespace(
        function_name=name,
        memory_limit_in_mb=0,
        invoked_function_arn=name,
        aws_request_id=os.urandom(8).hex(),
        get_remaining_time_in_millis=lambda: int((end - time.monotonic()) * 1000),
    )


def main(name: str) -> None:
    replies, sys.stdout = sys.stdout, sys.stderr  # the function logs to standard output
    handler = import_module(f"functions.{name}").handler
    for line in sys.stdin:
        os.environ["TRAILTEXT_NOW"], event = json.loads(line)
        start_s = time.process_time()
        result = handler(event, lambda_context(name))
        print(json.dumps([result, time.process_time() - start_s, peak_mb()]), file=replies)
        replies.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])

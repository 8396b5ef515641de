"""One module per Lambda function, named for it."""

import os
import shlex

# OpenBLAS starts a thread per core as numpy loads. No function uses them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# `sam local invoke` drops variables that the template does not declare, so one carries the rest.
for _override in shlex.split(os.environ.get("LOCAL_OVERRIDES", "")):
    _name, _, _value = _override.partition("=")
    os.environ[_name] = _value

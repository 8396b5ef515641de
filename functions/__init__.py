"""One module per Lambda function, named for it."""

import os

# OpenBLAS starts a thread per core as numpy loads. No function uses them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

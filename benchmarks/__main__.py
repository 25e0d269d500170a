"""`python -m benchmarks [PART...]`: by default, all."""

import subprocess
import sys

PARTS = "engine", "cars", "scaling", "sliders", "pages", "talks", "phones", "room"

# Each in a process of its own, since the engine's benchmark confines itself to one core.
for name in sys.argv[1:] or PARTS:
    print(name, flush=True)
    subprocess.run(
        [sys.executable, "-c", f"from benchmarks.{name} import main; main()"], check=True
    )

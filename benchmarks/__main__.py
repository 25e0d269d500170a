"""`python -m benchmarks [PART...]`: by default, all."""

import subprocess
import sys

# Each in a process of its own, since the engine's benchmark confines itself to one core.
for name in sys.argv[1:] or ["engine", "cars", "scaling", "sliders", "pages", "talks", "room"]:
    print(name, flush=True)
    subprocess.run(
        [sys.executable, "-c", f"from benchmarks.{name} import main; main()"], check=True
    )

"""The `neural-lab` command: `streamlit run` on the installed app, with Streamlit's options."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    package = Path(__file__).parents[1]
    in_wheel, in_checkout = package / "app" / "serve.py", package.parent / "serve.py"
    cli.main(
        ["run", str(in_wheel if in_wheel.exists() else in_checkout), *sys.argv[1:]], "neural-lab"
    )

"""medcap app"""

from streamlit.web import cli

from medcap_core.paths import ROOT


def run(*, port: int | None) -> None:
    # Flags outrank a config.toml in the user's home or working folder.
    flags = [
        "--server.address=127.0.0.1",
        "--browser.gatherUsageStats=false",
        *([f"--server.port={port}"] if port else []),
    ]
    cli.main(["run", str(ROOT / "app.py"), *flags], prog_name="medcap app")

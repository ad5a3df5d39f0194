"""Builds the wheel with the standard library alone."""

import zipfile
from pathlib import Path

RELEASE = "toolgate_greeter-0.3.0"


def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    # setuptools also writes into the source folder, which a read-only mount would not allow.
    Path("build").mkdir(exist_ok=True)
    info = f"{RELEASE}.dist-info"
    files = {
        "greeter.py": Path("greeter.py").read_text(),
        f"{info}/METADATA": "Metadata-Version: 2.1\nName: toolgate-greeter\nVersion: 0.3.0\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": "[console_scripts]\ntoolgate-greeter = greeter:main\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{name},,\n" for name in [*files, f"{info}/RECORD"])
    name = f"{RELEASE}-py3-none-any.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
    return name

"""Collect the licence of everything that the site redistributes."""

import json
import re
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from .downloads import download_kernel
from .locations import BUILDER_DIRECTORY
from .requirements import PYODIDE_VERSION, PYTHON_VERSION

_INSTALLED = ("slr-widgets", "jupyterlite-core", "jupyterlab-widgets")


class License(NamedTuple):
    component: str
    text: str


def collect_licenses(metadata_directory: Path, site_directory: Path) -> list[License]:
    """Return the licences of Pyodide, the Python distributions and the JavaScript bundles."""
    distributions = [
        *map(metadata.distribution, _INSTALLED),
        *metadata.distributions(path=[str(metadata_directory), str(download_kernel())]),
    ]
    runtime = {f"Pyodide {PYODIDE_VERSION}": "MPL-2.0", f"Python {PYTHON_VERSION}": "Python"}
    licenses = {
        *map(_read_distribution_license, distributions),
        *_read_javascript_licenses(site_directory),
        *(
            License(component, (BUILDER_DIRECTORY / "licenses" / f"{name}.txt").read_text("utf-8"))
            for component, name in runtime.items()
        ),
    }
    return sorted(licenses, key=lambda entry: (entry.component.lower(), entry.text))


def _read_distribution_license(distribution: metadata.Distribution) -> License:
    fields = distribution.metadata
    texts = [fields.get("License-Expression") or fields.get("License") or ""]
    texts += [
        file.read_text(encoding="utf-8")
        for file in distribution.files or []
        if re.search(r"\.dist-info/(licenses/|licen[sc]e|copying|notice)", str(file), re.IGNORECASE)
    ]
    return License(f"{distribution.name} {distribution.version}", "\n\n".join(texts).strip())


def _read_javascript_licenses(site_directory: Path) -> Iterator[License]:
    for report in site_directory.rglob("third-party-licenses.json"):
        for package in json.loads(report.read_bytes())["packages"]:
            text = package.get("extractedText") or package.get("licenseId") or ""
            yield License(f"{package['name']} {package['versionInfo']}", text)

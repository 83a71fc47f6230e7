"""Select the distributions that the browser's Python needs."""

import tomllib
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from .locations import IS_SOURCE_TREE, PACKAGE_DIRECTORY
from .programs import BuildError

# These four change together: each follows from the one before it.
KERNEL_VERSION = "0.9.0"
PYODIDE_VERSION = "314.0.8"
PYTHON_VERSION = "3.14"
PLATFORM_TAG = "pyemscripten_2026_0_wasm32"
_MARKER_ENVIRONMENT = {
    "sys_platform": "emscripten",
    "platform_system": "Emscripten",
    "platform_machine": "wasm32",
    "os_name": "posix",
    "python_version": PYTHON_VERSION,
    "python_full_version": f"{PYTHON_VERSION}.2",
    "extra": "",
}
# The first two have no WebAssembly wheel, and the others contain only JavaScript.
UNAVAILABLE = frozenset({"pandas", "scipy", "jupyterlab-widgets", "widgetsnbextension"})
# The builder's environment needs neither: the kernel imports one, and .xls and .ods the other.
_ADDITIONAL_PINS = ("micropip==0.11.1", "python-calamine==0.12.0")


def list_pinned_requirements(excluded: frozenset[str]) -> list[str]:
    """Pin the transitive dependencies that are not in `excluded` to their installed versions.

    The site then runs the builder's versions, which also match the extensions' JavaScript.
    """
    versions: dict[str, str] = {}
    pending = _read_direct_requirements()
    while pending:
        requirement = Requirement(pending.pop())
        name = canonicalize_name(requirement.name)
        applies = not requirement.marker or requirement.marker.evaluate(_MARKER_ENVIRONMENT)
        if not applies or name in excluded or name in versions:
            continue
        try:
            distribution = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            raise BuildError(f"{name} is missing. Install slr-widgets[site] again.") from None
        versions[name] = distribution.version
        pending += distribution.requires or []
    return sorted(
        [*_ADDITIONAL_PINS, *(f"{name}=={version}" for name, version in versions.items())]
    )


def _read_direct_requirements() -> list[str]:
    if IS_SOURCE_TREE:  # The metadata of an editable install can be older than its source.
        pyproject = (PACKAGE_DIRECTORY.parent / "pyproject.toml").read_text(encoding="utf-8")
        return list(tomllib.loads(pyproject)["project"]["dependencies"])
    return metadata.requires("slr-widgets") or []

// Replace the source of each module that start-up imports with bytecode. Only Pyodide can do this,
// since bytecode is specific to a Python version.
// Usage: node precompile.mjs PYODIDE_DIRECTORY SITE_PACKAGES STANDARD_LIBRARY
import { argv, exit } from "node:process";
import { pathToFileURL } from "node:url";

import { START_UP_CODE } from "./static/start-up.js";

// What a typical lesson imports on first use.
const LESSON_CODE = `
import numpy.random
pyodide_kernel.ipython_shell.send_comm = lambda *_: None
pyodide_kernel.kernel_instance._parent_header = {}
RegressionPlot(datasets.cars()).fit.slope_interval()
`;

const COMPILE_CODE = `
import sys, slr_widgets
files = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]

import py_compile
from pathlib import Path

site_packages = str(Path(slr_widgets.__file__).parents[1])
files += map(str, Path(site_packages, "slr_widgets").rglob("*.py"))
for file in {file for file in files if file and file.endswith(".py")}:
    source = Path(file if file.startswith(site_packages) else "/stdlib" + file.partition(".zip")[2])
    # The source of slr_widgets stays, for tracebacks and for learners to read.
    keep_source = source.is_relative_to(site_packages + "/slr_widgets")
    if source.is_file():
        py_compile.compile(
            source,
            None if keep_source else source.with_suffix(".pyc"),
            file,
            doraise=True,
            invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
        )
        if not keep_source:
            source.unlink()
`;

const [pyodideDirectory, sitePackages, standardLibrary] = argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${pyodideDirectory}/pyodide.mjs`).href);
const pyodide = await loadPyodide();
pyodide.mountNodeFS(pyodide.runPython("import site; site.getsitepackages()[0]"), sitePackages);
pyodide.mountNodeFS("/stdlib", standardLibrary);
try {
  for (const code of [START_UP_CODE, LESSON_CODE, COMPILE_CODE]) pyodide.runPython(code);
} catch {
  // The kernel has replaced sys.stderr, from which Pyodide reads an error's message.
  const code = "import sys, traceback; ''.join(traceback.format_exception(sys.last_exc))";
  console.error(pyodide.runPython(code));
  exit(1);
}

/** The Python that runs before a notebook is attached to a kernel. The build precompiles it. */
export const START_UP_CODE = `
import pyodide_kernel  # First, because it installs the comm class that ipywidgets uses.
import piplite
from slr_widgets import Question, RegressionPlot, datasets

def explain_import_error(shell, error_type, error, traceback, tb_offset=None):
    error.add_note(
        "This site's Python has NumPy and slr_widgets, but cannot install pandas, SciPy, "
        "matplotlib or other packages. To use one, choose My work, then Download this notebook, "
        "and open it in JupyterLab on a computer."
    )
    shell.showtraceback((error_type, error, traceback), tb_offset=tb_offset)

pyodide_kernel.ipython_shell.set_custom_exc((ImportError,), explain_import_error)
`;

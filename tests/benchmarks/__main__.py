"""Print the table in docs/performance.md. Run it while the machine is otherwise idle.

python tests/benchmarks [PART[:GROUP,...]...]

For example, `dragging:circle first_paint:RegressionPlot,ByHand` runs three groups of rows.
"""

import sys
from compileall import compile_dir
from importlib import import_module
from pathlib import Path

import slr_widgets

PARTS = (
    "dragging",
    "first_paint",
    "controls",
    "memory",
    "functions",
    "resampling",
    "files",
    "growth",
    "course",
    "homework",
    "static_site",
    "stress",
)


def parse_selection(argument):
    """Return the function of a part and its arguments, or exit if `argument` names none."""
    part, _, group_list = argument.partition(":")
    if part not in PARTS:
        sys.exit(f"There is no part {part}. Choose from: {', '.join(PARTS)}.")
    module = import_module(f"benchmarks.{part}")
    if not group_list:
        return module.generate_rows, ()
    groups, known_groups = group_list.split(","), getattr(module, "GROUPS", ())
    if not set(groups) <= set(known_groups):
        sys.exit(f"The groups of {part} are: {', '.join(known_groups) or 'none'}.")
    return module.generate_rows, (groups,)


if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from benchmarks.row import HEADING, Row

    selections = [parse_selection(argument) for argument in sys.argv[1:] or PARTS]
    compile_dir(Path(slr_widgets.__file__).parent, quiet=1)  # as pip does for the peers
    print(HEADING)
    for generate_rows, arguments in selections:
        for row in generate_rows(*arguments):
            print(Row(*row), flush=True)

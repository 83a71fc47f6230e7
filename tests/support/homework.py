"""An assignment, and students who answer its notebooks without a browser."""

import json
import re
from pathlib import Path

import slr_widgets as slr
from slr_widgets.state.saved_work import RESPONSE_KIND, Entry, dump_response, encode_record

POPULATION = slr.Population(
    intercept=45, slope=1.8, noise_sd=5, x_range=(1, 21), x_label="hours", y_label="marks"
)
SEED = 987654321


def create_assignment(title="Week 3", seed=SEED, **options):
    assignment = slr.Assignment(title, POPULATION, n=8, seed=seed, **options)
    assignment.add_question("What is the slope?", answer="slope", points=2)
    assignment.add_question("What is R²?", answer="r_squared")
    assignment.add_question("What is point 3's residual?", answer="residual", index=2)
    assignment.add_question("Give the slope's interval.", answer="slope_interval", points=3)
    assignment.add_question("Is it causal?", answer="Unknown", choices=["Yes", "Unknown"])
    return assignment


def create_documented_assignments():
    """Return the three assignments at the end of docs/homework.md."""
    page = (Path(__file__).parents[2] / "docs" / "homework.md").read_text("utf-8")
    names = {"slr": slr}
    for code in re.findall(r"(?s)```python\n(.*?)```", page)[1:]:
        exec(code, names)
    return [value for value in names.values() if isinstance(value, slr.Assignment)]


def answer_notebook(path, responses):
    """Return the notebook at `path` as JSON text, with one response for each question."""
    notebook = json.loads(path.read_text("utf-8"))
    cells = {cell["id"]: cell for cell in notebook["cells"]}
    for number, text in enumerate(responses, 1):
        if text is not None:
            entry = Entry(RESPONSE_KIND, "", dump_response(text, f"q{number}"))
            cells[f"q{number}"]["metadata"]["slr_widgets"] = json.loads(encode_record([entry]))
    return json.dumps(notebook)

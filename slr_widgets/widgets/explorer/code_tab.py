"""The tab with the Python and the R that reproduce the current fit."""

from collections.abc import Callable
from functools import partial

from slr_widgets.codegen import Script, generate_python_script, generate_r_script
from slr_widgets.data.validation import validate_choice
from slr_widgets.errors import DataError
from slr_widgets.state.model import RegressionModel
from slr_widgets.widgets.base.controls import Button, create_tools
from slr_widgets.widgets.base.markup import Node
from slr_widgets.widgets.base.model_widget import ModelWidget
from slr_widgets.widgets.base.setting import Setting
from slr_widgets.widgets.base.transform_controls import create_transform_setting

_GENERATORS = {"Python": generate_python_script, "R": generate_r_script}
_FILENAMES = {"Python": "regression.py", "R": "regression.R"}


class CodeTab(ModelWidget):
    language = Setting(
        partial(validate_choice, name="language", choices=[*_GENERATORS]), "Python or R."
    )
    x_transform = create_transform_setting("x_transform")
    y_transform = create_transform_setting("y_transform")

    def __init__(self, model: RegressionModel, download_file: Callable[[str, bytes], None]) -> None:
        super().__init__(model)
        self._download_file, self.language = download_file, "Python"
        self.x_transform = self.y_transform = None
        self.assemble()

    def _generate_script(self) -> Script:
        return _GENERATORS[self.language](self.data, self.x_transform, self.y_transform)

    def _download_script(self) -> None:
        self._download_file(_FILENAMES[self.language], str(self._generate_script()).encode())

    def refresh(self) -> None:
        if self.model.gesture is None:
            super().refresh()

    def build_controls(self) -> Node:
        return [
            self.create_select("language", "Language", {name: name for name in _GENERATORS}),
            Button("Download script", self._download_script),
            create_tools(self.create_history_buttons(can_remove=False)),
        ]

    def build_content(self) -> Node:
        try:
            script = self._generate_script()
        except DataError as error:
            return t"<p>{str(error)}</p>"
        return t'<pre class="slr-code" tabindex="0">{str(script)}</pre>'

    def get_hint(self) -> str:
        return "This gives the same line, with your edits. Click the code to select all of it."

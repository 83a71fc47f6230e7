"""Questions, answered with real key events."""


def test_questions_accept_keyboard_input_and_escape_text(lab):
    option = "<b>cost</b> in $ per $100"
    lab.run_cells(
        f"typed = slr.Question('Is {option} 3 ÷ 7?', answer=3 / 7); typed",
        f"chosen = slr.Question('Which?', answer='{option}', choices=['no', '{option}']); chosen",
    )
    typed, chosen, keyboard = lab.get_widget(0), lab.get_widget(1), lab.page.keyboard
    typed.root.get_by_role("textbox", name="Your answer").click()
    keyboard.type("0.7\n")
    typed.root.get_by_role("alert").get_by_text("Not yet.").wait_for()
    keyboard.press("Control+a")
    keyboard.type("0,43\n")
    typed.root.get_by_role("alert").get_by_text("Correct.").wait_for()
    assert f"Is {option} 3 ÷ 7?" in typed.get_text()

    chosen.root.get_by_role("button", name="no", exact=True).focus()
    keyboard.press("Space")
    chosen.root.get_by_role("alert").get_by_text("Not yet.").wait_for()
    keyboard.press("Tab")
    keyboard.press("Enter")
    chosen.root.get_by_role("alert").get_by_text("Correct.").wait_for()
    assert chosen.get_text().count(option) == 2
    assert lab.evaluate_python("[typed.verdict.correct, chosen.verdict.correct]") == [True, True]


def test_question_gives_no_verdict_once_its_plot_is_replaced(lab):
    def run_cell(index):
        lab.page.evaluate(
            f"window.jupyterapp.shell.currentWidget.content.activeCellIndex = {index}"
        )
        lab.execute_command("notebook:run-cell")

    def submit_response(text):
        question.root.get_by_role("textbox", name="Your answer").fill(text)
        question.click("Check")

    lab.run_cells(
        "plot = slr.RegressionPlot([1, 2, 3], [2, 4, 6]); plot",
        "slr.ResidualPlot(plot.model)",
        "question = slr.Question('Slope?', answer='slope', data=plot.model); question",
    )
    question = lab.get_widget(2)
    run_cell(2)  # a new view of the same model
    submit_response("2")
    question.root.get_by_text("Correct.").wait_for()

    run_cell(1)
    question.root.get_by_text("run this question's cell again").wait_for()
    lab.evaluate_python("plot.model.move_point(2, y=8)")
    submit_response("2.0")
    assert lab.evaluate_python("question.verdict.status") == "unclear"
    assert "Correct" not in question.get_text()

    run_cell(3)  # the saved response is graded against the new plot, whose slope is 3
    question.root.get_by_text("Not yet.").wait_for()
    submit_response("3")
    question.root.get_by_text("Correct.").wait_for()

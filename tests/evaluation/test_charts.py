import re

from evaluation.sets import answer, evaluated

from gesture.evaluation.charts import figures
from gesture.evaluation.markup import part


def charts(answers, gestures):
    return {each.title: part("chart", each) for each in figures(evaluated(answers, depth=gestures).overall)}


def first_line(chart):
    return re.search(r'<path d="([^"]+)"><title>', chart)[1]


def test_curves_are_drawn_where_they_lie_on_paper():
    """Ranked by the probability of a, the frames are a, b, a. The axes span x 54 to 304, and y 240 to 10."""
    drawn = charts(
        [answer(truth, {"a": a, "b": 1 - a}) for truth, a in zip("aba", (0.9, 0.8, 0.7), strict=True)], "ab"
    )
    assert first_line(drawn["ROC"]) == "M54.0 240.0L54.0 125.0L304.0 125.0L304.0 10.0"
    assert first_line(drawn["Precision and recall"]).endswith("L179.0 125.0V86.7L304.0 86.7")
    assert "a: recall 100%, precision 66.7%" in drawn["Precision and recall"]
    assert "1 frame: confidence 80.0%, right 0%" in drawn["Reliability"]


def test_of_many_gestures_the_weakest_are_named():
    gestures = "abcdefghi"
    answers = [answer(truth, {truth: 0.9}) for truth in gestures] + [answer("i", {"a": 0.6})]
    chart = charts(answers, gestures)["ROC"]
    assert "Weakest" in chart
    assert chart.count('class="line faint"') == 4
    assert re.findall(r'class="key[^>]*>(.)<', chart) == list("iabcd")

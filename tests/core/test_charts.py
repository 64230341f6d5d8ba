from django.template.loader import render_to_string

from core.charts import Chart, Point, Series

SERIES = [Series("Passed", "green"), Series("Failed", "red")]


def test_series_are_stacked_on_the_scale_of_the_longest_bar():
    bars = Chart("Runs", SERIES, [Point("a", [1000, 3000]), Point("b", [1000, 0])]).bars
    assert [[(part.start, part.length) for part in bar.segments] for bar in bars] == [
        [(0, 25), (25, 75)],
        [(0, 25), (25, 0)],
    ]
    assert [bar.text for bar in bars] == ["4,000", "1,000"]


def test_every_figure_is_also_text_and_a_label_stays_text():
    chart = Chart("Runs", SERIES, [Point("<b>", [0, 0])])
    for kind in ("bars", "columns"):
        page = render_to_string(f"core/charts/{kind}.html", {"chart": chart})
        assert "&lt;b&gt;" in page and "Passed: 0. Failed: 0." in page

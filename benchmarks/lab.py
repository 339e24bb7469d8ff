"""How long the Lab takes to redraw on the samples, as CPU time of the app without a browser.

python benchmarks/lab.py
"""

import math
import time

from streamlit.testing.v1 import AppTest

CHANGES = [
    ("C", 1.0),
    ("C", math.inf),
    ("gamma", 0.3),
    ("one_vs_rest", True),
    ("kernel", "poly"),
    ("degree", 6),
    ("one_vs_rest", False),
    ("kernel", "sigmoid"),
    ("kernel", "linear"),
]


def main() -> None:
    app = AppTest.from_string("from gesture.ui.pages.lab import page; page()", default_timeout=600)
    for name, value in [("first visit", ""), *CHANGES]:
        app.session_state[f"lab-hands-{name}"] = value
        start = time.process_time()
        app.run()
        assert not app.exception, app.exception
        print(f"{name:<12}{value!s:<10}{time.process_time() - start:.2f} s", flush=True)


if __name__ == "__main__":
    main()

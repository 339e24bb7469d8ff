"""What the model `signs` adds to the digits, in depth and in colour."""

from dataclasses import replace

import numpy as np

from gesture.model.classifier import Classifier
from gesture.model.directions import Directions
from gesture.render.poses import FORMS, SIGN_FORMS

# The digits' own hands hold many fists, thumbs and horns already, as `other`. More come in these shares.
_SHARES = {
    "thumbs_up": 0.2,
    "fist": 0.12,
    "stop": 0.18,
    "ok": 0.22,
    "horns": 0.03,
    "call": 0.15,
    "love": 0.1,
}
_SIGN_OF_FORM = {form: sign for sign, forms in SIGN_FORMS.items() for form in forms}

# A hand that hangs at rest is often flat, or closed.
_RAISED = Directions((-60, 0, 60), shows=False)
_DIRECTIONS = {
    "thumbs_up": Directions((0,)),
    "thumbs_down": Directions((180,), shape_of="thumbs_up"),
    "stop": _RAISED,
    "fist": _RAISED,
}


def random_sign_form(rng: np.random.Generator, usual: float) -> str:
    """`usual` is the share of each sign's first form."""
    forms = SIGN_FORMS[str(rng.choice(list(_SHARES), p=list(_SHARES.values())))]
    return forms[0] if rng.random() < usual else forms[-1]


def label_among_signs(form: str) -> str | None:
    return _SIGN_OF_FORM.get(form, FORMS[form].label)


def with_directions(classifier: Classifier) -> Classifier:
    return replace(classifier, directions=_DIRECTIONS)

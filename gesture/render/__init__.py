"""An articulated hand, scenes around it and the faults of sensors. All training data is made here."""

from gesture.render.portrait import hand_picture as hand_picture

"""What a user does on the pages that take files."""

from browser.steps import press


def give_size(page, pixels):
    press(page, "How frames are read")
    for side, length in zip(["Height", "Width"], pixels.shape, strict=True):
        field = page.get_by_role("spinbutton", name=side)
        field.fill(str(length))
        field.press("Enter")

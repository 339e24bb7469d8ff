"""What a user does on the pages that take files."""


def give_size(page, pixels):
    page.get_by_role("button", name="How frames are read", exact=True).click()
    for side, length in zip(["Height", "Width"], pixels.shape, strict=True):
        field = page.get_by_role("spinbutton", name=side)
        field.fill(str(length))
        field.press("Enter")

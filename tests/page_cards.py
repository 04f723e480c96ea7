"""Drive the page's exercise and cell cards as a reader does."""

from playwright.sync_api import expect


def get_exercise_card(page, name):
    return page.locator(f".exercise[data-name={name}]")


def get_field(card):
    """The input, or the editor in either of its forms."""
    return card.get_by_role("textbox")


def read_text(card):
    if card.locator("input").count():
        return card.locator("input").input_value()
    return card.locator(".editor pre").text_content().removesuffix("\n")


def enter_text(card, text):
    if card.locator(".editor").count():
        get_field(card).focus()
        expect(card.locator(".cm-content")).to_be_focused()
    get_field(card).fill(text)


def submit_text(card, text=None):
    """Press Check or Run, after entering `text` if given. Return the status and the result."""
    if text is not None:
        enter_text(card, text)
    card.locator("[data-action=check], [data-action=run]").click()
    return wait_for_result(card)


def wait_for_result(card):
    result = card.locator(".result[data-status]")
    return result.get_attribute("data-status", timeout=120_000), result.text_content()

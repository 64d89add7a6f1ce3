"""What a GM does on the Set-up tab, with the mouse alone."""

from playwright.sync_api import expect


def install(page):
    page.locator("#setup-install").click()
    expect(page.locator("#setup-install")).to_be_hidden()


def request_of(page, gm):
    """The page's card for the request whose digits this tab of the test host shows."""
    return page.locator(f'[data-request="{gm.page.locator("#oslona-request-code").inner_text()}"]')


def allow_request(page, gm):
    request_of(page, gm).locator("button[value=allow]").click()
    gm.wait_for_status("connected")


def wait_for_step(page, name):
    expect(page.locator(f"[data-step={name}]")).to_have_attribute("data-done", "true")


def steps_done(page):
    page.locator("[data-step]").first.wait_for()
    return page.locator("[data-step][data-done=true]").evaluate_all("steps => steps.map(it => it.dataset.step)")

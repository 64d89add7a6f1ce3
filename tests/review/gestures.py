"""What a reader does on the page that Playwright has no action for."""


def drop(page, name, text):
    files = page.evaluate_handle(
        "([name, text]) => { const it = new DataTransfer(); it.items.add(new File([text], name)); return it; }",
        [name, text],
    )
    page.dispatch_event("body", "drop", {"dataTransfer": files})

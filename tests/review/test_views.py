"""The builder of views, which the page and the module share, in Chromium."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def page(bridge, visit):
    """A bare document with the builder's functions as globals. `show` draws its arguments, and `heard` is a list."""
    page = visit(f"{bridge.review_url.partition('/review')[0]}/review/nothing")
    page.evaluate("""async () => {
        Object.assign(window, await import("/page/portable/views.mjs"));
        Object.assign(window, {heard: [], show: (...children) => draw(document.body, ...children)});
    }""")
    return page


def test_text_stays_text_and_attributes_come_and_go(page):
    page.evaluate(
        """show(html("p", {title: '"><b>', hidden: false, inert: true, "aria-pressed": false}, "<b>x</b>"))"""
    )
    assert page.locator("p").evaluate("p => [p.textContent, [...p.attributes].map(it => [it.name, it.value])]") == [
        "<b>x</b>",
        [["title", '"><b>'], ["inert", ""], ["aria-pressed", "false"]],
    ]
    page.evaluate("""show(html("p", {}, svg("svg", {viewBox: "0 0 2 2"})))""")
    assert page.inner_html("body") == '<p><svg viewBox="0 0 2 2"></svg></p>'
    assert page.evaluate("document.querySelector('svg').viewBox.baseVal.width") == 2


def test_a_click_that_is_under_way_goes_to_the_newest_listener_once(page):
    described = "name => show(name === 'new' && html('i'), button('Go', () => heard.push(name)))"
    page.evaluate(described, "old")
    page.hover("button")
    page.mouse.down()
    page.evaluate(described, "new")
    page.mouse.up()
    assert page.evaluate("heard") == ["new"]


def test_siblings_that_come_and_go_leave_typed_text_and_the_scroll_alone(page):
    described = """count => show(
        count > 1 && "News",
        Array.from({length: count}, () => html("p")),
        html("textarea", {rows: 1}),
    )"""
    page.evaluate(described, 1)
    page.fill("textarea", "line\n" * 20)
    page.evaluate("document.activeElement.scrollTop = 30")
    for count in (3, 0):
        page.evaluate(described, count)
        assert page.evaluate("[document.activeElement.value, document.activeElement.scrollTop]") == ["line\n" * 20, 30]


@pytest.mark.parametrize("order", ["bca", "cab", "cba", "xbya", "b"])
def test_the_focus_outlasts_any_change_of_order(page, order):
    described = "keys => show([...keys].map(key => button(key, () => {}, {'data-key': key})))"
    page.evaluate(described, "abc")
    page.focus("[data-key=b]")
    page.evaluate(described, order)
    assert page.evaluate("[document.body.textContent, document.activeElement.dataset.key]") == [order, "b"]


def test_a_field_follows_its_value_except_while_it_is_typed_in(page):
    described = "value => show(html('input', {value, change: () => {}}))"
    field = page.locator("input")
    for value in ("1", "2"):
        page.evaluate(described, value)
        expect(field).to_have_value(value)
    field.fill("25")
    for value in ("2", "3"):
        page.evaluate(described, value)
        expect(field).to_have_value("25")
    # What the user entered was refused, so the value is the same as before.
    field.blur()
    page.evaluate(described, "3")
    expect(field).to_have_value("3")


def test_a_field_that_is_read_only_when_its_form_is_sent_keeps_its_text(page):
    described = "() => show(html('input', {value: 'old'}))"
    page.evaluate(described)
    page.fill("input", "new")
    page.locator("input").blur()
    page.evaluate(described)
    expect(page.locator("input")).to_have_value("new")


def test_a_choice_shows_what_is_described_whatever_was_clicked(page):
    described = """() => show(
        select({}, [["a", "A"], {label: "More", options: [["b", "B"]]}, {label: "None", options: []}], "b"),
        html("input", {type: "checkbox", checked: false}),
    )"""
    page.evaluate(described)
    page.select_option("select", "a")
    page.check("input")
    page.evaluate(described)
    expect(page.locator("select")).to_have_value("b")
    expect(page.locator("input")).not_to_be_checked()
    expect(page.locator("optgroup")).to_have_count(1)


def test_the_same_view_is_not_drawn_again_and_a_ready_element_is_put_there_as_it_is(page):
    page.evaluate("""() => {
        const layer = memoised(name => html("p", {afterDraw: it => heard.push(it.isConnected && name)}, name));
        const ready = elementOf(html("p", {}, "ready"));
        show(null, ready);
        for (const name of ["one", "one", "two"]) show(layer(name), ready);
    }""")
    assert (page.evaluate("heard"), page.inner_html("body")) == (["one", "two"], "<p>two</p><p>ready</p>")


def test_a_listener_may_draw_while_its_field_is_being_taken_away(page):
    page.evaluate("show(html('input', {change: () => show(html('p', {}, 'newest'))}))")
    page.focus("input")
    page.keyboard.type("5")
    page.evaluate("show(html('p', {}, 'newest'))")
    assert page.inner_html("body") == "<p>newest</p>"

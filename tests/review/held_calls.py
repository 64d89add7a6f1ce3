"""Forces an order on the page's calls, which on a busy computer the bridge may answer in any."""

from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import JSHandle, Page

_HOLD = """async held => {
    const {link} = await import("/page/link.mjs");
    const [call, others, gate, arrival] = [link.call, [], Promise.withResolvers(), Promise.withResolvers()];
    link.call = (method, ...rest) => {
        const make = () => call.call(link, method, ...rest);
        if (method === held) return arrival.resolve(), gate.promise.then(make);
        others.push(make());
        return others.at(-1);
    };
    return {
        arrival: arrival.promise,
        async release() {
            await Promise.allSettled(others);
            link.call = call;
            gate.resolve();
        },
    };
}"""


class HeldCalls:
    def __init__(self, hold: JSHandle) -> None:
        self._hold = hold

    def wait_for_one(self) -> None:
        self._hold.evaluate("it => it.arrival")


@contextmanager
def held_calls(page: Page, method: str) -> Iterator[HeldCalls]:
    """The page's calls of this method are sent only after the block, once all its other calls have been answered."""
    hold = page.evaluate_handle(_HOLD, method)
    yield HeldCalls(hold)
    hold.evaluate("it => it.release()")

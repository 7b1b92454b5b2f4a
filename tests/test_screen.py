"""When screen.js paints, with the model and the clock in the test's hands."""

from kmem_lib import scenes
from kmem_lib.draw.scripts import joined

OPEN = """state => {
    const listeners = {};
    window.now = 0;
    performance.now = () => now;
    for (const layer of [state.backdrop, state.frame]) layer.block = Uint8Array.from(layer.block);
    const model = {
        get: name => state[name], set() {}, save_changes() {},
        on: (event, then) => { listeners[event] = then },
    };
    showScreen(model, document.body.appendChild(document.createElement('div')));
    const canvas = document.querySelector('canvas');
    window.painted = [];
    canvas.setAttribute = (name, alt) => painted.push(alt);
    window.send = alt => { state.frame = {...state.frame, alt}; listeners['change:frame']() };
}"""
REFRESHED = """async () => {
    for (const twice of [1, 2]) await new Promise(requestAnimationFrame);
    return painted.splice(0);
}"""


def test_a_lone_frame_is_painted_at_once_and_a_run_at_the_next_refresh(browser):
    screen = scenes.stiffen.live().screen
    state = screen.get_state(["backdrop", "frame", "again"])
    for name in "backdrop", "frame":
        state[name] = state[name] | {"block": list(state[name]["block"])}
    with browser.new_page() as page:
        page.add_script_tag(content=joined("paint.js", "screen.js"))
        page.evaluate(OPEN, state)
        assert page.evaluate(REFRESHED) == [screen.frame["alt"]]

        assert page.evaluate("now += 1000; send('lone'); painted.splice(0)") == ["lone"]
        assert page.evaluate("for (const alt of 'abc') { now += 5; send(alt) }; [...painted]") == []
        assert page.evaluate(REFRESHED) == ["c"]

        page.evaluate("send('late'); now += 1000; send('lone again')")
        assert page.evaluate(REFRESHED) == ["lone again"]

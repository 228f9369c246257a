# The HTML report in a real browser. Any script error, dialog or blocked request fails the test.
# RUN: rm -rf %t && %python %s %t '%cc'
import sys

from browser import Browser
from checkout import Checkout, expect

scratch, compiler = sys.argv[1:]
MARKUP = "</code></script><img src=x onerror=alert(1)> &amp; '\""
NAME = "<b onclick=alert(1)>\"&'.c"
LABELS = ["<i>one</i>", "two\"'&"]

tree = Checkout(scratch + "/tree")
tree.write("main.c", "int pick(int), f0(int);\n"
           "int main(int count, char **words) { /* unchanged */ return pick(count) + f0(0); }\n")
tree.commit()
tree.write(NAME, f"""int pick(int count) {{
    if (count == 2)
        return 0; // {MARKUP}
    if (count == 3) {{
        count++;
        return count;
    }}
    return 0; // \u202e é """.encode() + b"\xff\n}\n")
# With four lines in each function, the change has 10,000.
tree.write("large.c", "".join(f"int f{n}(int x) {{\n    x *= {n};\n    return x;\n}}\n"
                              for n in range(2500)))
tree.write("build.sh", f"{compiler} -w ./*.c -o program\n")
tree.write("one", LABELS[0])
tree.write("two", LABELS[1])
tree.sh('profctl build --base HEAD -- sh build.sh; profctl run --label "$(cat one)" -- ./program;'
        'profctl run --label "$(cat two)" -- ./program x; profctl report --html ../page.html;'
        'echo >> large.c; exits 3 profctl report --html ../stale.html')


def text(selector):
    return browser.value(f"document.querySelector('{selector}').textContent")


def shown(selector):
    return browser.value(f"[...document.querySelectorAll('{selector}')]"
                         ".filter(element => element.checkVisibility()).length")


def check_at(line):
    expect(browser.value("document.activeElement.id"), line)
    assert browser.value("(box => document.elementFromPoint(box.x + 99, box.y + 9))"
                         "(document.activeElement.getBoundingClientRect())"
                         f"?.closest('.line')?.id === '{line}'"), f"{line} is out of sight"


def is_dark():
    return browser.value("+getComputedStyle(document.body).backgroundColor.match(/\\d+/) < 99")


with Browser(scratch + "/profile") as browser:
    browser.open(scratch + "/page.html")
    expect(browser.value("document.querySelectorAll('.line').length"), 10009)
    assert "unchanged" not in text("main")
    expect(text("#f0 h2 span"), NAME)
    expect(text("#f0-3 code"), f"        return 0; // {MARKUP}")
    expect(text("#f0-8 code"), "    return 0; // \\xe2\\x80\\xae é \\xff")
    expect(browser.value("document.querySelectorAll('img, i, [onclick], [src], link').length"), 0)
    expect(text("#f0-5 small"), "did not run")
    expect(text("#f0-4 + .untaken"), "count == 3 was never true")
    expect((shown("#f0 h3.hunk"), shown("#f0 h3.near")), (1, 0))

    for key, line in [("n", "f0-5"), ("n", "f1-5"), ("k", "f0-5"), ("p", "f1-9997"), ("j", "f0-5")]:
        browser.press(key)
        check_at(line)
    expect(text("#position"), "1 / 2500")

    browser.click("#f0-2 .tests")
    expect(text("#tests"), "Line 2 ran in:\n" + "\n".join(LABELS))
    expect(shown("#tests"), 1)
    browser.press("Escape")
    expect(shown("#tests"), 0)
    browser.value("(filter.value = '0', filter.dispatchEvent(new Event('change')))")
    expect((shown("#f0-3.other-test"), shown("#f0-8.other-test")), (1, 0))

    browser.click("#next")
    check_at("f0-5")
    browser.press("m")
    expect([shown(f"#f0-{line}") for line in range(2, 10)], [0, 1, 1, 1, 1, 1, 1, 0])
    expect((shown("#f0 h3.hunk"), shown("#f0 h3.near"), text("#f0 h3.near")), (0, 1, "pick"))
    check_at("f0-5")
    browser.press("]")
    expect(browser.value("document.activeElement.id"), "f1")

    for scheme in "light", "dark":
        browser.prefer(scheme)
        expect(is_dark(), scheme == "dark")
    browser.press("d")
    expect(is_dark(), False)

    browser.open(scratch + "/stale.html", width=400)
    expect((text("#score"), shown("#f1 .line")), ("Incomplete", 0))
    assert "large.c" in text("main > .notice.bad")
    assert browser.value("document.documentElement.scrollWidth <= innerWidth")

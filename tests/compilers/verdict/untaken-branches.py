"""The page names each condition that was never true or never false, and each label never taken."""
# RUN: rm -rf %t && %python %s %t '%cc'
import html
import re
import sys

from checkout import Checkout, expect

scratch, compiler = sys.argv[1:]
# What the page must say follows each `//`, with ~ for "was never". The program calls f(1, 0).
SOURCE = r"""
#define LEAVE_IF(x) if ((x) > 5) return 9  // (x) > 5 ~ true
int f(int one, int zero) {
    int n = 0;
    if (one > 0)  // one > 0 ~ false
        n++;
    if (!one)  // !one ~ true
        n++;
    if (!(zero < one) || zero != 0)  // !(zero < one) ~ true; zero != 0 ~ true
        n++;
    if (zero && one)  // zero ~ true; one ~ true or false
        n++;
    if (!(one && zero))  // one ~ false; zero ~ true
        n++;
    if (one ? zero : n)  // one ? zero : n ~ true; one ~ false
        n++;
    if (one && n ? zero : n)  // one && n ? zero : n ~ true; one ~ false; n ~ false
        n++;
    if (one /* "<b>" */ +  // one + zero == '<' ~ true
        zero == '<')
        n++;
    for (int i = 0; i < 2; i++)
        n++;
    do
        n++;
    while (zero);  // zero ~ true
    switch (one) {  // case 2 + 1 ~ taken; default ~ taken
    case 1:
        n++;
        break;
    case 2 + 1:
        n--;
        break;
    default:
        n = 0;
    }
    LEAVE_IF(one);
    return n;
}
int main(int count, char **words) {
    return !f(count, count - 1);
}
"""

tree = Checkout(scratch)
tree.commit()
tree.write("a.c", SOURCE)
expected = {number: line.split("// ")[1].replace("~", "was never")
            for number, line in enumerate(SOURCE.split("\n"), 1) if "//" in line}
for mode, notes in ("hit", expected), ("count", {}):
    tree.sh(f"profctl cover --base HEAD --mode {mode} --html page.html -- "
            f"'{compiler} -w a.c && ./a.out'")
    page = tree.read("page.html").decode()
    found = re.findall(r'id="f0-(\d+)".*\n<p class="untaken.*?>(.*)</p>', page)
    expect({int(number): html.unescape(re.sub("</?code>", "", note)) for number, note in found},
           notes)

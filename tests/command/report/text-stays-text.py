"""Names and source that mean something to a terminal, XML, Markdown or GitHub stay mere text."""
# RUN: rm -rf %t && mkdir %t && cd %t && git init -q && git commit -q --allow-empty -m start
# RUN: %python %s %cc
import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

name = "a <b>&'`|%0A,\x1b[1m\udcff.c"
comment = b"// ]]> </pre> ``` \x1b[2J \x07 \xff \xe2\x80\xae \xc2\x9b \xc3\xa9"
Path(name).write_bytes(b"int main(int argc, char **argv) {\r\n    if (argc > 1)\r\n"
                       b"        return 1; " + comment + b"\r\n    return 0;\r\n}\r\n")
formats = "cobertura", "json", "markdown", "github", "lcov"
text = subprocess.check_output(["profctl", "cover", "--base", "HEAD",
                                *(f"--{format}={format}" for format in formats), "--",
                                f"{sys.argv[1]} -w ./*.c -o main && ./main"]).decode()
cobertura, document, markdown, github = (Path(f).read_text("utf-8") for f in formats[:4])

for output in text, cobertura, markdown, github:
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", output), output
assert r"\x1b[2J \x07 \xff \xe2\x80\xae \xc2\x9b " + "\xe9\n" in text

shown = r"a <b>&'`|%0A,\x1b[1m\xff.c"
assert ElementTree.fromstring(cobertura).find(".//class").get("filename") == shown
assert json.loads(document)["files"][0]["path"] == name.replace("\udcff", "\uefff")
assert r"file=a <b>&'`|%250A%2C\x1b[1m\xff.c,line=3," in github
assert b"/" + name.encode(errors="surrogateescape") + b"\n" in Path("lcov").read_bytes()

outside_code = re.sub(r"`[^`\n]*`", "", re.sub(r"(?ms)^```text$.*?^```$", "", markdown))
assert "<" not in outside_code and "`" not in outside_code, outside_code

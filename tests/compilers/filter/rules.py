# What each kind of rule selects in C++, in a source and in its header.
# REQUIRES: x86_64
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc %family %major
import re

from filtering import CC, flags_for, functions_with, run, same, start

start("shapes.h", "shapes.cpp")
GENERIC = {f"generic<{name}>{part}" for name in ("int", "long") for part in ("", "::lambda")}
HEADER = GENERIC | {"in_header", "Box::Box", "Box::at"}
SOURCE = {"with_lambda", "with_lambda::lambda", "with_macro", "with_constant", "caller"}

for rules, expected in {
    "default:allow": HEADER | SOURCE,
    "default:skip": set(),
    "src:shapes.cpp": SOURCE,
    "!src:shapes.cpp": HEADER,
    "fun:with_lambda\nfun:Box::at": {"with_lambda", "with_lambda::lambda", "Box::at"},
    "fun:generic<long>": {"generic<long>", "generic<long>::lambda"},
    "line:shapes.h:5,12": GENERIC | {"in_header"},
    "line:shapes.h:10": GENERIC,
    "line:shapes.h:17": {"Box::Box"},
    "line:shapes.h:1-2": {"with_macro", "with_constant"},
    "line:shapes.cpp:5": {"with_lambda", "with_lambda::lambda"},
}.items():
    run(f"{CC} -fsanitize=address,undefined {flags_for(rules)} -c shapes.cpp")
    for sign in ("__asan_", "__ubsan_"):
        found = {re.sub(r"::(\{lambda|\$_).*", "::lambda", name)
                 for name in functions_with(sign, "shapes.o")}
        same(found, expected, f"{rules} {sign}")

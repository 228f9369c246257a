# What each kind of rule selects in C++, in a source and in its header.
# REQUIRES: x86_64
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc %family %major
import re

from filtering import CC, flags_for, functions_with, run, same, start

start("shapes.h", "shapes.cpp", "coroutines.cpp")
GENERIC = {f"generic<{name}>{part}" for name in ("int", "long") for part in ("", "::lambda")}
HEADER = GENERIC | {"in_header", "Box::Box", "Box::at"}
SOURCE = {"with_lambda", "with_lambda::lambda", "with_macro", "with_constant", "caller",
          "initializer"}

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
    "line:shapes.cpp:25": {"initializer"},
}.items():
    run(f"{CC} -fsanitize=address,undefined {flags_for(rules)} -c shapes.cpp")
    for sign in ("__asan_report", "__ubsan_"):
        found = {re.sub(r"::(\{lambda|\$_).*", "::lambda", name)
                 for name in functions_with(sign, "shapes.o")}
        found = {re.sub("_.*(static_init|var_init).*", "initializer", name) for name in found}
        same(found, expected, f"{rules} {sign}")

# The compiler moves a coroutine's body into other functions.
for rules in ("fun:chosen", "line:coroutines.cpp:14"):
    run(f"{CC} -std=c++20 -fsanitize=undefined {flags_for(rules)} -c coroutines.cpp")
    symbols = run("nm -u coroutines.o")
    assert "shift_out_of_bounds" in symbols and "divrem" not in symbols, symbols

# Makefiles whose targets are not what the compiler wrote.
# RUN: env PYTHONPATH=%project/tests/compilers/build/Inputs %python %s %t %cc
from project import Project, instrumented, same

rest = "volume.c main.c"
for rules in [
    f"main: area.c\n\t$(CC) area.c {rest} -o main",
    f"main: area.c\n\t$(CC) area.c {rest} -o main && strip main",
    f"main: area.c\n\t$(CC) area.c {rest} -o tmp\n\tstrip -o main tmp\n\trm tmp",
    f"main: area.c\n\t$(CC) -c area.c && $(CC) area.o {rest} -o main && rm area.o",
    f"main: moved.o\n\t$(CC) moved.o {rest} -o main\n"
    "moved.o: area.c\n\t$(CC) -c area.c && mv area.o $@",
    f"main: lib.a\n\t$(CC) {rest} lib.a -o main\nlib.a: area.o\n\tar rcuU lib.a area.o",
]:
    project = Project({"Makefile": rules + "\n"})
    project.change_area()
    project.run("make && sleep 1" if "rcuU" in rules else "make")  # ar keeps whole seconds
    assert project.cover("make && ./main") == {"area.c:5": True}, rules
    remade = project.remade(lambda: same(project.cover("make && ./main"), {"area.c:5": True}))
    assert not remade or "rm " in rules, rules
    project.run("sleep 1 && make" if "rcuU" in rules else "make")
    assert not instrumented(), rules

# Targets that hold no code, or none that says where it is from.
for rules, test in [
    (f"done: area.c\n\t$(LINK.c) area.c {rest} -o main\n\ttouch done", "./main"),
    (f"main.gz: area.c\n\t$(CC) area.c {rest} -o main\n\tgzip -nf main", "zcat main.gz > run &&"
     "chmod +x run && ./run && rm run"),
    ("done: area.c\n\t$(MAKE) main && touch done\nmain: main.o area.o volume.o", "./main"),
    ("LDFLAGS = -s\nCFLAGS = -flto\nmain: main.o area.o volume.o", "./main"),
    (f"main: area.s\n\t$(CC) area.s {rest} -o main\n%.s: %.c\n\t$(CC) -S $<", "./main"),
    (f"area.done:\n%.done: %.c\n\t$(CC) $< {rest} -o main && touch $@", "./main"),
    (f"main-area:\nmain-%: %.c\n\t$(CC) -s $< {rest} -o $@", "./main-area"),
    (".INTERMEDIATE: area.o\nmain: main.o area.o volume.o", "./main"),
]:
    project = Project({"Makefile": rules + "\n"})
    project.change_area()
    plain = project.run("make -s && find main* ! -name '*.gc*' | xargs cksum")
    assert project.cover(f"make && {test}") == {"area.c:5": True}, rules
    assert project.run("make -s && find main* ! -name '*.gc*' | xargs cksum") == plain, rules

# Where a script may be the compiler, profctl does not guess.
project = Project({"Makefile": "done: area.c\n\t./compile && touch done\n",
                   "compile": f"#!/bin/sh\n$CC area.c {rest} -o main\n"})
project.change_area()
project.run("make")
printed = project.run("profctl cover --base HEAD -- 'make && ./main'", 3)
assert f"cannot tell whether the rule for {project.root}/done compiles" in printed, printed
project.run("rm done")
same(project.cover("make && ./main"), {"area.c:5": True})
same(project.remade(lambda: project.cover("make && ./main")), set())
project.run("make")
same(instrumented(), set())

# A moved object that selects nothing is not compiled again, until its source changes.
project = Project({"Makefile": "all: area.lo volume.lo\n%.lo: %.c shape.h\n"
                               "\t$(CC) -c $< && mv $*.o $@\n"})
project.edit("shape.h", "n * 2", "n + n")
project.write("change.diff", project.run("git diff"))
project.build("make", "--diff", "change.diff")
same(instrumented(), {"volume.lo"})
same(project.remade(lambda: project.build("make", "--diff", "change.diff")), set())
project.edit("area.c", "side * side", "twice(side)")
project.run("make area.lo")
project.build("make", "--diff", "change.diff")
same(instrumented(), {"area.lo", "volume.lo"})

# With hook=always, programs that have no selected code are linked again too.
project = Project()
project.change_area()
project.run("make")
always = ["--base", "HEAD", "--hook", "always"]
same(project.remade(lambda: project.build("make", *always)), {"area.o", "main", "other"})
same(project.remade(lambda: project.build("make", *always)), set())
same(project.remade(lambda: project.run("make")), {"area.o", "main", "other"})

# A build that removes the results is not harmed.
assert "the build removed" in project.build("git clean -qfdx && make check", status=3)

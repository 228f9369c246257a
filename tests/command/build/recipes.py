# Makefiles whose targets are not what the compiler wrote.
# RUN: env PYTHONPATH=%project/tests/compilers/build/Inputs %python %s %t %cc
from project import Project, instrumented, same

rest = "volume.c main.c"
for rules in [
    f"main: area.c\n\t$(CC) area.c {rest} -o main",
    f"main: area.c\n\t$(CC) area.c {rest} -o main && strip main",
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
    assert not remade or "rm area.o" in rules, rules
    project.run("sleep 1 && make" if "rcuU" in rules else "make")
    assert not instrumented(), rules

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

# A selected file that is generated, and out of date, is still generated.
project = Project({"Makefile": "made.o: made.c\nmade.c: made.c.in\n\tcp made.c.in made.c\n",
                   "made.c.in": "int made(void) { return 1; }\n"})
project.run("make && touch -d '1 minute ago' made.c made.o")
project.edit("made.c.in", "1", "2")
project.write("rules", "src:made.c")
project.build("make", "--list", "rules")
assert "2" in open("made.c").read()
same(instrumented(), {"made.o"})

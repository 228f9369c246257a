# A plain build between `build` and `run` never passes for code that did not run.
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc
from project import Project, same

project = Project()
project.change_area()

project.build("make")
project.run("make")
project.run("profctl run -- make check")
same(project.report(), {"area.c:5": True})

# After the tests it takes nothing away.
project.run("make")
same(project.report(), {"area.c:5": True})

for between, named in [("make", "area.c"), ("make && rm area.o", "main")]:
    project.build("make")
    project.run(f"{between} && profctl run --fresh -- ./main")
    printed = project.run("profctl report", 3)
    assert f"{named} was not measured: it was built again without profctl" in printed, printed

# Tests may strip or copy what they run.
project.build("make")
project.run("strip main && touch area.o && profctl run --fresh -- ./main")
same(project.report(), {"area.c:5": True})

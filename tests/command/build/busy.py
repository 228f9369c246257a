# Two builds at once would each judge by the other's selection.
# RUN: env PYTHONPATH=%project/tests/compilers/build/Inputs %python %s %t %cc
from project import Project, same

project = Project()
project.change_area()
printed = project.build("profctl build --all -- make", status=2)
assert "another profctl is building with" in printed, printed
same(project.cover("profctl build --all --dir .profctl-2 -- true && make check"),
     {"area.c:5": True})

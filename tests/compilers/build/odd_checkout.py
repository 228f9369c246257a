# Jenkins checks out into directories such as label=linux, and GCC cuts a plugin's argument short
# for each '=' in it.
# RUN: env PYTHONPATH=%S/Inputs %python %s %t/label=linux,arch=x86-64/a=b %cc
from project import Project, same

project = Project()
project.run("make")
project.change_area()
ran = {"area.c:5": True}
same(project.cover("make check"), ran)
same(project.cover('$CC -MD "$PWD/area.c" main.c volume.c -o "$PWD/app" && ./app'), ran)

# By hand, the program finds the results directory by the path that it was built with.
project.run("rm -r .profctl && $CC $(profctl flags --cc $CC --base HEAD --compile) -o app "
            "area.c main.c volume.c $(profctl flags --cc $CC --link) && ./app")
same(project.report(), ran)

# Autoconf's checks, and libtool's objects, which make knows by other names.
# RUN: env PYTHONPATH=%project/tests/compilers/build/Inputs %python %s %t %cc
from project import Project, contents, instrumented, same

project = Project({
    "configure.ac": "AC_INIT([shapes], [1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\nLT_INIT\n"
                    "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
    "Makefile.am": "lib_LTLIBRARIES = libshapes.la\nlibshapes_la_SOURCES = area.c volume.c\n"
                   "bin_PROGRAMS = main\nmain_LDADD = libshapes.la\n",
    ".gitignore": "*\n!*.c\n!shape.h\n",
})
project.change_area()
project.run("rm Makefile && autoreconf -i")
same(project.cover("./configure && make && ./main"), {"area.c:5": True})
same(instrumented(), {"area.o", "libshapes.so.0.0.0"})
same(project.remade(lambda: project.cover("make && ./main")), set())
project.run("make")
same(instrumented(), set())
undone = contents()
project.run("make clean && make")
same(contents(), undone)
same(project.cover("make && ./main"), {"area.c:5": True})

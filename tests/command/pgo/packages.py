# Real rpmbuild and dpkg-buildpackage make optimised packages that hold no instrumentation.
# Most of its time is the packaging tools', and the other tests here cover the command.
# UNSUPPORTED: sanitized
# RUN: env PYTHONPATH=%project/tests/compilers/pgo/Inputs:%project/tests/tools \
# RUN:   %python %s %t %cc %project
import shutil
import sys
from pathlib import Path

from training import SCRATCH, code, edit, enter, run, same, says

PROJECT = Path(sys.argv[3])
RPM = PROJECT / "packaging/rpm"
INSTALL = "install -D wordfreq %{buildroot}%{_bindir}/wordfreq"


def check_program(root):
    run(["profctl", "inspect", "--expect-plain", root])
    same(run(f"echo a B b c | {root}/usr/bin/wordfreq --ignore-case"), "2 b\n")
    return code(f"{root}/usr/bin/wordfreq")


def rpmbuild(*options, status=0, change=None, files=None):
    top = enter("rpm")
    shutil.copytree(PROJECT / "examples/pgo", "wordfreq-1.0")
    shutil.copy("wordfreq-1.0/wordfreq.spec", ".")
    if change:
        edit("wordfreq.spec", *change)
    for name, text in (files or {}).items():
        Path("wordfreq-1.0", name).write_text(text)
    run("mkdir SOURCES && tar czf SOURCES/wordfreq-1.0.tar.gz wordfreq-1.0")
    return run(["rpmbuild", "-bb", "--nodeps", f"--load={RPM / 'macros.profctl'}",
                f"--define=_topdir {top}", f"--define=_tmppath {top}", f"--dbpath={top}/db",
                *options, "wordfreq.spec"], status, HOME=str(top))


def unpack_rpm():
    run("mkdir root && cat RPMS/*/wordfreq-1.0-1*.rpm | rpm2archive - | tar xz -C root")
    return check_program("root")


says(rpmbuild(), r"Training: 2 processes \(2 clean", "inspect --expect-plain")
optimized = unpack_rpm()
assert "Training" not in rpmbuild("--without=pgo", "--define=__profctl false")
assert unpack_rpm() != optimized

# A spec that ships what it trained, trains nothing, or edits a source after the training.
says(rpmbuild("--define=profctl_use :", status=1, change=("%make_install", INSTALL)),
     r"Bad exit status .*\(%check\)")
says(rpmbuild(status=1, change=("%profctl_train", "%profctl_train true")), "executed nothing")
says(rpmbuild(status=1, change=("%profctl_use", "echo >> wordfreq.c\n%profctl_use")),
     "stale profile for wordfreq.c")

# Macros shaped like the distributions': their bodies start on a new line, and some have several.
MACROS = SCRATCH / "macros.build"
MACROS.write_text(r"""
%cmake_build \
  cmake --build "out" \\\
    --verbose
%meson_build \
  %{shrink:meson compile -C out %{nil}}
%in_folder \
  cd out \
  ./wordfreq < '../wordfreq.c' \
  cp wordfreq ..
""")
SPEC = (PROJECT / "examples/pgo/wordfreq.spec").read_text()
STEPS = SPEC[SPEC.index("%profctl_generate"):SPEC.index("\n\n%check")]
FILES = {"CMakeLists.txt": "cmake_minimum_required(VERSION 3.13)\nproject(wordfreq C)\n"
                           "add_executable(wordfreq wordfreq.c)\n",
         "meson.build": "project('wordfreq', 'c')\nexecutable('wordfreq', 'wordfreq.c')\n"}
for setup, build in ("cmake -B out", "%cmake_build"), ("meson setup out", "%meson_build"):
    steps = (f"{setup}\n%profctl_generate {build} \\\n  -j 1\n%profctl_train %in_folder\n"
             f"%profctl_use {build}\n\n%install\ncd out\n{INSTALL}")
    says(rpmbuild(f"--load={MACROS}", change=(STEPS, steps), files=FILES),
         r"Training: 1 process \(1 clean", "with the profile: 1 output")
    unpack_rpm()

for condition, expected in {"%bcond_with pgo": "0 1 0", "%bcond_without pgo": "1 1 0",
                            "%bcond pgo 0": "0 1 0", "# %%bcond_with pgo": "1 1 0"}.items():
    Path("switch.spec").write_text(SPEC.replace("%bcond_without pgo", condition)
                                   .replace("%build", "%build\nPGO=%profctl_pgo"))
    outputs = [run(["rpmspec", f"--load={RPM / 'macros.profctl'}", *options, "-P", "switch.spec"])
               for options in ([], ["--with=pgo"], ["--without=pgo"])]
    same(" ".join(output.split("PGO=")[1][0] for output in outputs), expected)


def debian_package(options):
    enter("debian")
    shutil.copytree(PROJECT / "examples/pgo", "wordfreq")
    output = run("cd wordfreq && dpkg-buildpackage --no-sign --build=any --no-check-builddeps",
                 DEB_BUILD_OPTIONS=f"noautodbgsym {options}")
    run("dpkg-deb --extract wordfreq_1.0_*.deb root")
    same("Training: 2 processes" in output and "--expect-plain" in output, not options)
    return check_program("root")


assert debian_package("") != debian_package("nopgo")

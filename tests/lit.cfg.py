"""What every lit test can use; docs/development.md lists the substitutions."""
import os
import re
import shutil
import subprocess
import sys

import lit.formats

config = globals()["config"]
config.test_format = lit.formats.ShTest(execute_external=True)
config.test_source_root = os.path.join(config.project_dir, "tests")
config.suffixes = [".test", ".c", ".cpp", ".f90", ".py"]
config.excludes = ["Inputs"]


def sibling(compiler, tool):
    """The tool that belongs to a GCC or clang driver: gcc-12 has g++-12 and gcov-12."""
    return re.sub(r"(gcc|clang)(?=[^/]*$)", tool, compiler, count=1)


def llvm_bin_dir(clang):
    resources = subprocess.check_output([*clang.split(), "-print-resource-dir"], text=True)
    return os.path.normpath(os.path.join(resources.strip(), "../../../bin"))


plugin_dir = os.path.join(config.build_dir, "lib", "profctl", config.toolchain)
path = [os.path.join(config.build_dir, "bin"), os.path.join(config.test_source_root, "tools")]
tools = {
    "%cc": config.cc,
    "%plugin_dir": plugin_dir,
    "%plugin": os.path.join(plugin_dir, "profctl.so"),
    "%project": config.project_dir,
    "%build": config.build_dir,
    "%python": sys.executable,
    "%family": config.family,
    "%major": str(config.major),
    "%lto_linker": "",
}
if config.family == "gcc":
    tools["%cxx"] = sibling(config.cc, "g++")
    tools["%gcov"] = sibling(config.cc, "gcov")
    tools["%fortran"] = sibling(config.cc, "gfortran")
    tools["%stock_flags"] = "--coverage"
    if shutil.which(tools["%fortran"]):
        config.available_features.add("fortran")
else:
    tools["%cxx"] = sibling(config.cc, "clang++")
    tools["%stock_flags"] = "-fprofile-instr-generate -fcoverage-mapping"
    # Puts the matching llvm-cov, llvm-profdata and ld.lld first.
    path.append(llvm_bin_dir(config.cc))
    if not os.path.exists(os.path.join(path[-1], "../lib/LLVMgold.so")):
        tools["%lto_linker"] = "-fuse-ld=lld"

for toolchain, compiler in config.compilers.items():
    family, major, machine = re.match(r"(\w+)-(\d+)[^-]*-([^-]+)", toolchain).groups()
    name = f"{family}-{major}" if machine == os.uname().machine else f"{family}-{machine}"
    config.available_features.add(f"have-{name}")
    tools["%{" + name + "}"] = compiler

# .ci/run names a CMake that knows C++ modules, a GCC that is too old for a plugin, and actionlint.
for name in ("new-cmake", "old-gcc", "actionlint"):
    if program := os.environ.get("PROFCTL_TEST_" + name.upper().replace("-", "_"),
                                 shutil.which(name)):
        config.available_features.add(name)
        tools["%{" + name + "}"] = program

config.available_features.add(os.uname().machine)
config.available_features.add(config.family)
config.available_features.add(f"{config.family}-{config.major}")
config.available_features.update(f"{config.family}-{n}+" for n in range(11, config.major + 1))
if shutil.which("musl-gcc"):
    config.available_features.add("musl")
if shutil.which("arm-none-eabi-gcc") and shutil.which("qemu-system-arm"):
    config.available_features.add("cortex-m")
if os.geteuid() == 0:
    config.available_features.add("root")

# scripts/sanitize names a folder with another build of the command, and one for its reports.
if sanitized := os.environ.get("PROFCTL_SANITIZED"):
    config.available_features.add("sanitized")
    path.insert(0, sanitized)
    # The leak checker cannot work under strace. The unit tests and the fuzzers have it.
    config.environment["ASAN_OPTIONS"] = f"detect_leaks=0:log_path='{sanitized}/reports/report'"

config.substitutions += [(re.escape(name), value) for name, value in tools.items()]
config.environment.update(
    PATH=os.pathsep.join([*path, os.environ["PATH"], os.path.dirname(config.filecheck)]),
    PYTHONPATH=os.path.join(config.test_source_root, "tools"),
    PYTHONDONTWRITEBYTECODE="1",
    LC_ALL="C",
    GIT_CONFIG_GLOBAL="/dev/null",
    GIT_CONFIG_SYSTEM="/dev/null",
    # Tests run inside the build tree, which is often inside this project's own checkout.
    GIT_CEILING_DIRECTORIES=config.build_dir,
    GIT_AUTHOR_NAME="test",
    GIT_AUTHOR_EMAIL="test@example.invalid",
    GIT_COMMITTER_NAME="test",
    GIT_COMMITTER_EMAIL="test@example.invalid",
)

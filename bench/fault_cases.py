"""The rows of the fault matrix. Each script makes 1,000 calls, with its profiles going to $OUT."""
from dataclasses import dataclass


@dataclass
class Case:
    name: str
    script: str
    cause: str = ""  # set where nothing can be written: what the message must say
    needs_root: bool = False
    file_system: str = ""  # "tmpfs", "overlay", "ramfs" or "small", mounted for the case
    calls: int = 1000
    most_files: int = 0  # that profctl may leave, if not 0


def event(name: str, argument: str, needs_root: bool = False) -> Case:
    return Case(name, f"./events {argument}", needs_root=needs_root)


def in_the_way(name: str, spoil: str) -> Case:
    return Case(name, "./events calls 0; "
                      f'for f in $(find "$OUT" -type f ! -name "*.json"); do {spoil}; done; '
                      './events return; status=$?; cat "$CASE/victim"; exit $status')


def failing(**errors: str) -> str:
    """A command prefix under which each system call that is named fails with its error."""
    injections = " ".join(f"-e inject={call}:error={error}" for call, error in errors.items())
    return f"strace -f -o /dev/null -e trace={','.join(errors)} {injections}"


# As in a VirtualBox shared folder.
LINK_ERRORS = {"linkat": "EPERM", "renameat2": "EINVAL"}
NO_LINKS = failing(**LINK_ERRORS)


def concurrent(file_system: str) -> Case:
    where = f", {file_system}" if file_system else ""
    # Half of them stay for a second, so that the others meet slots that are in use.
    return Case(f"200 processes at once{where}",
                "for i in $(seq 200); do ./events calls 100000 $((i % 2)) & done; wait",
                calls=20_000_000, needs_root=bool(where), file_system=file_system)


def short_processes(count: int, file_system: str) -> Case:
    where = f", {file_system}" if file_system else ""
    return Case(f"{count:,} processes, 4 at a time{where}",
                f"yes 1000 | head -n {count} | xargs -P 4 -n 1 ./events calls",
                calls=1000 * count, needs_root=bool(where), file_system=file_system,
                # Two modules, and up to two slots for each process that may be running.
                most_files=0 if file_system == "ramfs" else 2 * 2 * 4)


CASES = [
    event("return", "return"),
    event("`errno` and descriptors at `main`", "observe"),
    event("`exit`", "exit"),
    event("`_exit`", "_exit"),
    event("`quick_exit`", "quick_exit"),
    event("`pthread_exit` from `main`", "pthread_exit"),
    event("`abort`", "abort"),
    event("stack overflow", "overflow"),
    event("SIGTERM", "SIGTERM"),
    event("SIGKILL", "SIGKILL"),
    event("exec", "exec"),
    event("fork, both exit", "fork"),
    event("fork in a thread", "thread-fork"),
    event("fork, child calls `_exit`", "fork-_exit"),
    event("fork with no descriptors left", "fork-no-descriptors"),
    event("`vfork` and exec", "vfork"),
    event("`posix_spawn`", "spawn"),
    Case("daemon", "./events daemon | cat"),
    Case("work before all constructors", "export EARLY=1; ./events early; ./events early",
         calls=2000),
    event("late destructor", "destructor"),
    event("library destructor calls back", "callback"),
    Case("50 times `dlopen` and `dlclose`", "./events dlopen", most_files=3),
    Case("the same, overlay", "./events dlopen", needs_root=True, file_system="overlay",
         most_files=3),
    event("`chdir`", "chdir"),
    event("`chroot`", "chroot", needs_root=True),
    event("`setuid`", "setuid", needs_root=True),
    event("seccomp forbids `open`", "seccomp"),
    event("all descriptors closed", "close"),
    event("no descriptors left", "descriptors"),
    event("heap exhausted", "heap"),
    event("`clearenv`", "clearenv"),
    Case("`flock` fails", f"{failing(flock='ENOLCK')} ./events return"),
    Case("no hard links", f"{failing(linkat='EPERM')} ./events return"),
    Case("no hard links or rename flags", f"{NO_LINKS} ./events return"),
    Case("the same, and no `flock`", f"{failing(**LINK_ERRORS, flock='ENOLCK')} ./events return"),
    Case("no hard links or rename flags, 20 processes at once",
         f"{NO_LINKS} sh -c 'for i in $(seq 20); do ./events calls 50 1 & done; wait'"),
    in_the_way("garbage in the way",
               'head -c "$(wc -c <"$f")" /dev/urandom >"$f.x"; mv "$f.x" "$f"'),
    in_the_way("truncated file in the way", 'truncate -s -20 "$f"'),
    in_the_way("empty file in the way", ': >"$f"'),
    in_the_way("pipe in the way", 'rm "$f"; mkfifo "$f"'),
    in_the_way("symlink in the way", 'ln -sf "$CASE/victim" "$f"'),
    Case("`RLIMIT_FSIZE`", "prlimit --fsize=40 ./events return", cause="File too large"),
    Case("disk full", 'cat /dev/zero >"$CASE/filler" 2>/dev/null; ./events return',
         cause="No space left on device", needs_root=True, file_system="small"),
    Case("read-only disk", 'mount -o remount,ro "$CASE"; ./events return; status=$?; '
                           'mount -o remount,rw "$CASE"; exit $status',
         cause="Read-only file system", needs_root=True, file_system="tmpfs"),
    Case("directory unwritable",
         'chmod 555 "$OUT"; setpriv --reuid 65534 --inh-caps +dac_read_search '
         "--ambient-caps +dac_read_search ./events return",
         cause="Permission denied", needs_root=True),
    Case("directory replaced by a file", 'rm -r "$OUT"; : >"$OUT"; ./events return',
         cause="Not a directory"),
    concurrent(""),
    concurrent("tmpfs"),
    concurrent("overlay"),
    short_processes(50, "ramfs"),
    Case("processes in their own pid namespaces, overlay",
         "for i in 1 2 3 4 5 6 7 8; do unshare -pf ./events calls 3000000 & done; wait",
         calls=24_000_000, needs_root=True, file_system="overlay"),
]

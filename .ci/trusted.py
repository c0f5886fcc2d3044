"""List the files that a verdict rests on once the model is lowered, and check that they stay small."""
import re
import sys
from fnmatch import fnmatch
from pathlib import Path

COMPILER = Path(__file__).resolve().parents[1] / "compiler"

# Each part's files, as patterns below compiler/ and without their suffixes.
PARTS = {
    "expressions": [f"expr/{name}" for name in
                    "arithmetic block call condition domain exact_root expr intern map pool power rewrite signs "
                    "template walk"
                    .split()],
    "derivatives": ["expr/calculus", "expr/partial"],
    "mechanics": ["algebra/advice", "model/system", "model/mechanics"]
    + [f"model/mechanics/{name}" for name in
       "bracket constraints flow friction impact implicit invariants kinematics lagrange lift parts "
       "poisson_walls".split()],
    "obligations": ["prove/obligations/*"],
    "kernel": ["prove/kernel/*"],
}
# Every trusted line can make a verdict wrong. New work belongs in the search, so that these need not rise.
MOST_KERNEL_LINES = 2999
MOST_TRUSTED_LINES = 12514


def files_of(part: str) -> list[Path]:
    return [path for pattern in PARTS[part] for path in sorted(COMPILER.glob(f"{pattern}.[ch]"))]


def is_trusted(name: str) -> bool:
    return any(fnmatch(name, f"{pattern}.[ch]") for patterns in PARTS.values() for pattern in patterns)


def sizes(paths: list[Path]) -> tuple[int, int]:
    """All lines, and those that hold code."""
    source = "".join(path.read_text("utf-8") for path in paths)
    code = re.sub(r"/\*.*?\*/", lambda comment: "\n" * comment[0].count("\n"), source, flags=re.DOTALL)
    return len(source.splitlines()), sum(1 for line in code.splitlines() if line.strip())


def print_row(name: str, paths: list[Path]) -> None:
    print("{:6} {:6}  {}".format(*sizes(paths), name))


def main() -> int:
    print(" lines   code")
    for part in PARTS:
        for path in files_of(part):
            print_row(f"  compiler/{path.relative_to(COMPILER)}", [path])
        print_row(part, files_of(part))
    everything = [path for part in PARTS for path in files_of(part)]
    print_row("all that is trusted", everything)
    if sizes(files_of("kernel"))[0] <= MOST_KERNEL_LINES and sizes(everything)[0] <= MOST_TRUSTED_LINES:
        return 0
    print(f"error: the limits are {MOST_KERNEL_LINES} lines for the kernel, and {MOST_TRUSTED_LINES} in all",
          file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())

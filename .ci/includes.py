"""includes.py [ROOT] checks that includes point one way.

It also checks that the runtime core includes nothing that a small target lacks, and that its parts do not see a
whole run. Of the prover it checks that the trusted files rest on no others.
"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from trusted import is_trusted

# Each part, and those right below it. It may include them, and all that they may.
BELOW: dict[str, list[str]] = {
    "cli": ["prove", "coq", "explain", "cache"],
    "cache": ["emit", "host"],
    "explain": ["model", "host"],
    "prove": ["model"],
    "coq": ["model"],
    "emit": ["model"],
    "model": ["algebra", "syntax"],
    "algebra": ["kernel"],
    "kernel": ["expr"],
    "syntax": ["base"],
    "expr": ["base", "core"],
    "base": [],
    "export": ["host"],
    "host": ["core"],
    "core": [],
}
CORE_HEADERS = {"float.h", "limits.h", "math.h", "stddef.h", "stdint.h", "string.h"}
# The core's folders, lowest first, and then its top level.
CORE_LAYERS = ["numeric", "taylor", "step", "event", "contact", "crowd", "sensitivity", ""]
# Headers of macros alone, which any layer may include.
CORE_MACROS = {"ham_tolerances.h", "invariant.h", "step/rules.h"}
# The structs of a model and a run. The two lowest layers know neither, but for the sum of two times
# and the size of a complementarity problem.
CORE_STRUCTS = {"ham.h", "ham_model.h", "ham_sim.h"}
KNOWS_NO_RUN = re.compile(r"(numeric|taylor)/(?!time\.h|lcp\.h)")
CORE_PUBLIC = re.compile(r"ham\.h|ham_model\.h|taylor/\w+\.h|numeric/(elliptic|gap|kkt|newton|record)\.h")
# Only the core's top level may name the type of a whole run. This header declares two functions of sim.c.
DECLARES_LANES = "taylor/batch.h"
WHOLE_RUN = re.compile(r"\bham_sim\b(?!\.h)")
# These compute, and leave files, signals and processes to their callers.
HOST_NUMERICS = ("host/analysis/", "host/methods/")
# What trusted files may use besides each other: containers, FLINT's headers, and the places that messages point to.
NEUTRAL_HEADERS = ("base/", "syntax/source.h")
# What only the files of one folder may write.
PRIVILEGES = {
    "compiler/prove/kernel": re.compile(r"kernel/private\.h|struct (theorem|witness|proof|form) *\{"),
    "compiler/prove/obligations": re.compile(r"OUTCOME_PROVED|outcome_refuted|(?<![=!])= VERDICT_(PROVED|REFUTED)"),
}
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^">]+)')


def reachable(part: str) -> set[str]:
    return {part}.union(*map(reachable, BELOW[part]))


def core_objection(file: str, bracket: str, header: str) -> str | None:
    if bracket == "<":
        is_allowed = header in CORE_HEADERS or (file, header) == ("invariant.h", "assert.h")
        return None if is_allowed else f"the core may not include <{header}>"
    layer = file.rpartition("/")[0]
    below = CORE_LAYERS[:CORE_LAYERS.index(layer) + 1] if layer in CORE_LAYERS else []
    is_allowed = (header.rpartition("/")[0] in below or header in CORE_MACROS
                  or (header in CORE_STRUCTS and not KNOWS_NO_RUN.match(file)))
    return None if is_allowed else f"core/{file} may not include {header}"


def part_of(name: str) -> str:
    return "kernel" if name.startswith("prove/kernel/") else name.split("/")[0]


def objection(path: Path, bracket: str, header: str) -> str | None:
    name = "/".join(path.parts[1:])
    part = part_of(name)
    if part == "core":
        return core_objection("/".join(path.parts[2:]), bracket, header)
    if bracket == "<":
        return None
    if is_trusted(name) and not (is_trusted(header) or header.startswith(NEUTRAL_HEADERS)):
        return f"a trusted file may not include {header}"
    if name.startswith(HOST_NUMERICS) and header.startswith("host/system/"):
        return f"the host's numerics may not include {header}"
    target = "core" if header.rpartition("/")[0] in CORE_LAYERS else part_of(header)
    if target == "core" and not CORE_PUBLIC.fullmatch(header):
        return f"{header} is private to the core"
    return None if target in reachable(part) else f"{part} may not include {target}"


def is_part_of_core(path: Path) -> bool:
    return path.parts[1] == "core" and len(path.parts) > 3 and "/".join(path.parts[2:]) != DECLARES_LANES


def faults(path: Path, source: str) -> Iterator[str]:
    code = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), source)
    for number, line in enumerate(code.splitlines(), 1):
        found = INCLUDE.match(line)
        if found and (reason := objection(path, found[1], found[2])):
            yield f"{path}:{number}: error: {reason}"
        if is_part_of_core(path) and WHOLE_RUN.search(line):
            yield f"{path}:{number}: error: only the core's top level may see a ham_sim"
        for folder, privilege in PRIVILEGES.items():
            if not path.is_relative_to(folder) and (found := privilege.search(line)):
                yield f"{path}:{number}: error: only {folder} may write '{found[0]}'"


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]
    sources = [path for top in ("compiler", "runtime") for path in sorted((root / top).rglob("*"))
               if path.suffix in (".c", ".h", ".cpp", ".l", ".y")]
    found = [fault for path in sources for fault in faults(path.relative_to(root), path.read_text("utf-8"))]
    print(*found, f"{len(sources)} files, {len(found)} faults", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())

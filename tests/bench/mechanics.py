"""The cost of a chain of N links, whose mass matrix is full, from text to first result with nothing cached."""

import tempfile

from measure import HAMC, ROOT, SCRATCH, run, table

CHAIN = ROOT / "models" / "mechanics" / "chain.ham"


def generated_bytes(links: int) -> int:
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        run([HAMC, "gen", CHAIN, "-D", f"N={links}", "-o", folder, "--allow-undecided", "--proof-seconds", "1"])
        return (SCRATCH / folder / "chain.c").stat().st_size


def measure(links: int) -> list[object]:
    with tempfile.TemporaryDirectory(dir=SCRATCH) as cache:
        usage = run([HAMC, "run", CHAIN, "-D", f"N={links}", "--to", "0.1"], environment={"XDG_CACHE_HOME": cache})
    return [links, f"{usage.seconds:.2f}", f"{usage.mebibytes:.0f}", generated_bytes(links) // links**2]


if __name__ == "__main__":
    table("A chain of pendulums", ["links", "first result, s", "memory, MiB", "bytes of C per matrix entry"],
          map(measure, (5, 10, 20, 40)))

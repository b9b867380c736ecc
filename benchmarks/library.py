"""How much of each library's abilities can be added to each other world, and then learned and used there.

python benchmarks/library.py [-v] [LIBRARY [WORLD]]
"""

import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from borrowing import WORLDS, catalog, edition, try_out

from rulebard.server.studio.library.taking import take


def main(library: str = "", world: str = "", *, verbose: bool) -> None:
    for source in [library] if library else ("classic-d20", "moves", "forged"):
        for target in [world] if world else [name for name in WORLDS if name != source]:
            before = edition(target)
            offered = [("abilities", row.id) for row in catalog(source).index("abilities").rows]
            offered = [key for key in offered if key[1] not in before.world.ability]
            taking = take(before, catalog(source), offered)
            results = {name: try_out(taking.edition.world, name) for _, name in taking.added}
            ends = Counter(result.partition(":")[0] for result in results.values())
            print(f"{source} -> {target}: {len(taking.added)} of {len(offered)} added; {dict(ends)}", flush=True)
            if verbose:
                for cause, count in Counter(each.cause for each in taking.refused).most_common(12):
                    print(f"  refused {count}: {cause}")
                for name, result in [each for each in results.items() if ":" in each[1]][:12]:
                    print(f"  {name}: {result}")


if __name__ == "__main__":
    main(*(each for each in sys.argv[1:] if each != "-v"), verbose="-v" in sys.argv)

"""Speed and memory on files that are not prose: `python -m benchmarks.shapes`. Unix only."""

import random
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import scan_cost

GIVEN = ("Anna", "Erik", "Jana", "Petr", "Joost", "Helen", "Karin", "Daniel")
SYLLABLES = ("ber", "no", "vak", "lind", "mar", "sten", "ho", "ka", "dijk", "son", "ley", "ra")
Files = dict[str, str]


def _name(rng: random.Random) -> str:
    return f"{rng.choice(GIVEN)} {''.join(rng.choices(SYLLABLES, k=4)).title()}"


def customer_table(rng: random.Random) -> Files:
    rows = (
        f"{number};{_name(rng)};{rng.randint(1950, 2005)}-03-{rng.randint(10, 28)};"
        f"Storgatan {rng.randint(1, 99)};user{number}@mail.example;+4670{rng.randrange(10**7):07}\n"
        for number in range(50_000)
    )
    return {"customers.csv": "id;name;date of birth;home address;e-mail;phone\n" + "".join(rows)}


def number_table(rng: random.Random) -> Files:
    rows = (",".join(str(rng.randrange(10**9)) for _ in range(8)) + "\n" for _ in range(50_000))
    return {"readings.csv": "a,b,c,d,e,f,g,h\n" + "".join(rows)}


def wide_table(rng: random.Random) -> Files:
    rows = [[f"answer {column}" for column in range(10_000)]]
    rows += ([f"{rng.random():.3f}" for _ in rows[0]] for _ in range(20))
    return {"survey.csv": "\n".join(map(",".join, rows))}


def server_log(rng: random.Random) -> Files:
    lines = (
        f"2025-03-04 10:{rng.randrange(60):02}:{rng.randrange(60):02} INFO request "
        f"{rng.getrandbits(64):x} from 192.0.2.{rng.randrange(255)} took {rng.randrange(999)} ms\n"
        for _ in range(30_000)
    )
    return {"server.log": "".join(lines)}


def only_signs(rng: random.Random) -> Files:
    return {"signs.txt": "".join(rng.choices(".,;:-()/@", k=1_000_000))}


def tiny_files(rng: random.Random) -> Files:
    return {f"{n}.txt": f"Please call {_name(rng)} about order {n} today.\n" for n in range(2_000)}


def measure(make: Callable[[random.Random], Files]) -> str:
    files = make(random.Random(0))
    with TemporaryDirectory() as state, TemporaryDirectory() as drive:
        for name, text in files.items():
            Path(drive, name).write_text(text, "utf-8")
        cost, again = (scan_cost(Path(drive), Path(state)) for _ in range(2))
    return (
        f"{make.__name__}: {sum(map(len, files.values())) / 1e6:.1f} MB in {len(files):,} files, "
        f"{cost.cpu_seconds:.1f} CPU-seconds, {cost.megabytes:.0f} MB; "
        f"unchanged {again.cpu_seconds:.1f} CPU-seconds"
    )


if __name__ == "__main__":
    for shape in (customer_table, number_table, wide_table, server_log, only_signs, tiny_files):
        print(measure(shape), flush=True)

"""Ten times the input under one small budget, which every one of these stages overflows."""

from dataclasses import replace

from harness.race import Peak, Race, Within
from races.tools import genpipe

STAGES = {
    "sort": "sort price",
    "uniq": "uniq id",
    "join": "join customers-20M.csv --on customer",
    "aggregate": "aggregate 'n = count(), total = sum(price)' --by id",
}

RACES = [
    Race(
        f"spill-{name}",
        f"{stage}, under --memory 64M",
        inputs=["orders-x10.csv", "orders.csv", "customers-20M.csv"],
        entrants=[
            genpipe(f"--memory 64M read orders-x10.csv ! {stage}"),
            replace(genpipe(f"--memory 64M read orders.csv ! {stage}", "a tenth"), checked=False),
        ],
        targets=[Within(15, "a tenth"), Peak(80, also=["a tenth"])],
    )
    for name, stage in STAGES.items()
]

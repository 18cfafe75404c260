"""Each call on label maps beside the fastest other way to do its job, on every kind of input."""

from calls import Regions, own_calls, peer_calls
from cases import from_arguments
from common import least_time, milliseconds, table


def main() -> None:
    # For each call, its ratio to the fastest peer in each case, with that peer and our time.
    results: dict[str, dict[str, tuple[float, str, float]]] = {}
    for case in from_arguments(__doc__):
        regions = Regions.of(case)
        peers = peer_calls(regions)
        for name, call in own_calls(regions).items():
            if name in peers:
                own = least_time(call, 30)
                theirs, peer = min((least_time(run, 30), by) for by, run in peers[name].items())
                results.setdefault(name, {})[case.title] = theirs / own, peer, own

    titles = list(results["paint"])
    rows = [
        [title, *(f"{by[title][0]:.1f}" if title in by else "-" for by in results.values())]
        for title in titles
    ]
    names = [f"`{name}`" for name in results]
    print(table(["Peer's time over ours", *names], rows))
    rows = [
        [title, *(milliseconds(by[title][2]) if title in by else "-" for by in results.values())]
        for title in titles
    ]
    print(table(["Our milliseconds", *names], rows))
    for name, by in results.items():
        print(f"{name}: {', '.join(sorted({peer for _, peer, _ in by.values()}))}")


if __name__ == "__main__":
    main()

"""A hundred requests at once for a computed page, against a hundred for a static file.

Run with `python -m tests.benchmarks.web`. It starts `hdis web --sample` in a scratch home, and exits 1 if a ratio is
over 5. Requests for one page that arrive together share an answer, so the cost of a lone request is printed too.
"""

import asyncio
import os
import subprocess
import sys
import time
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

STATIC = "/static/page.css"
PAGES = ("/", "/market", "/why", "/regret", "/cost", "/whatif", "/local", "/backtest", "/buyers", "/api/decision")
AT_ONCE, ROUNDS, LIMIT = 100, 9, 5


async def get(port, path):
    """On a bare socket, so that the time is the server's and not a client library's."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(f"GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n".encode())
    reply = await reader.read()
    writer.close()
    assert reply.startswith(b"HTTP/1.1 200"), (path, reply[:40])


async def seconds(port, path, count):
    start = time.perf_counter()
    await asyncio.gather(*(get(port, path) for _ in range(count)))
    return time.perf_counter() - start


async def measure(port):
    for path in PAGES:
        await get(port, path)
    print(f"{'page':<16}{f'{AT_ONCE} at once':>12}{'static':>10}{'ratio':>7}{'alone':>10}")
    ratios = []
    for path in PAGES:
        pairs = [(await seconds(port, path, AT_ONCE), await seconds(port, STATIC, AT_ONCE)) for _ in range(ROUNDS)]
        page, static = (median(times) for times in zip(*pairs, strict=True))
        alone = median([await seconds(port, path, 1) for _ in range(ROUNDS)])
        ratios.append(page / static)
        print(f"{path:<16}{page * 1e3:>9.0f} ms{static * 1e3:>7.0f} ms{page / static:>7.1f}{alone * 1e3:>7.0f} ms")
    return max(ratios)


def main():
    with TemporaryDirectory() as home:
        command = [sys.executable, "-m", "hdis", "web", "--sample", "--port", "0"]
        env = {name: value for name, value in os.environ.items() if not name.startswith("HDIS_")}
        with subprocess.Popen(command, env=env | {"HDIS_HOME": home}, stdout=subprocess.PIPE, text=True) as server:
            try:
                port = next(urlsplit(line.split()[-1]).port for line in server.stdout if "http://" in line)
                worst = asyncio.run(measure(port))
            finally:
                server.terminate()
    print(f"The worst ratio is {worst:.1f}, and the limit is {LIMIT}.")
    return int(worst > LIMIT)


if __name__ == "__main__":
    sys.exit(main())

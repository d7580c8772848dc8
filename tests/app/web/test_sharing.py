import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from hdis.web.cache import Cache
from hdis.web.sharing import Sharing


def test_a_slow_result_is_worked_out_once_and_holds_up_no_other():
    cache, begun, release, runs = Cache(8), threading.Event(), threading.Event(), []

    def slow():
        runs.append(begun.set())
        return release.wait(60)

    with ThreadPoolExecutor() as pool:
        waiting = [pool.submit(cache.get, "slow", slow) for _ in range(3)]
        begun.wait(60)
        assert cache.get("quick", lambda: 1) == 1
        release.set()
    assert ([each.result() for each in waiting], len(runs)) == ([True] * 3, 1)


def test_a_failure_is_not_kept_and_the_least_used_result_makes_room():
    cache = Cache(2)
    with pytest.raises(ZeroDivisionError):
        cache.get("a", lambda: 1 / 0)
    assert [cache.get(key, lambda n=n: n) for n, key in enumerate("abacab")] == [0, 1, 0, 3, 0, 5]


def test_pages_are_not_worked_out_again(stocked, web, monkeypatch):
    first = [web.get(path).text for path in ("/", "/why", "/market")]
    for work in ("assess_buyer", "for_buyer"):
        monkeypatch.setattr(f"hdis.web.results.{work}", lambda *_, **__: pytest.fail("worked out again"))
    assert [web.get(path).text for path in ("/", "/why", "/market")] == first


async def test_requests_share_an_answer_but_never_one_begun_before_they_asked():
    begun, release = [], asyncio.Event()

    async def app(scope, receive, send):
        begun.append(scope["query_string"])
        number = len(begun)
        await release.wait()
        await send({"number": number})

    async def ask(query=b"", can_write=True):
        sent = asyncio.Queue()
        request = {"type": "http", "method": "GET", "path": "/", "query_string": query, "headers": []}
        await sharing({**request, "state": {"can_write": can_write}}, None, sent.put)
        return sent.get_nowait()["number"]

    sharing = Sharing(app)
    early = asyncio.create_task(ask())
    while not begun:
        await asyncio.sleep(0)
    late = asyncio.gather(ask(), ask(), ask(b"buyer=other"), ask(can_write=False))
    await asyncio.sleep(0)
    release.set()
    one, same, other_buyer, reader = await late
    assert one == same
    assert len({await early, one, other_buyer, reader}) == 4

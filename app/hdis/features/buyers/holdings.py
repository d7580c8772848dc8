"""All that a home holds about one buyer. This one list is what a removal shows and erases, and what a download has."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol
from urllib.parse import quote

from hdis.features.access.passes import buyers_passes, end_access
from hdis.features.quotes import store as quotes
from hdis_services import notify
from hdis_services.notify.models import SecretChannel
from hdis_shared.base.database import BEFORE_UPGRADE
from hdis_shared.base.erasing import ColumnValues, Where, count_rows, erase_rows, read_rows, with_earlier_formats
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import decode
from hdis_shared.base.toml_file import read_content
from hdis_shared.buyers.files import profile_files
from hdis_shared.buyers.identity import marked_id, read_register
from hdis_shared.property import store as properties
from hdis_shared.stores import ledger
from hdis_shared.stores.memos import buyer_folder, list_memos

MADE_UNASKED = {"recorded call", "memo", "message"}  # even for a buyer whom nobody has touched
Files = Iterator[tuple[str, bytes]]  # each with its name in a download


class Holding(Protocol):
    def counts(self) -> dict[str, int]:
        """By what one of them is called."""

    def files(self) -> Files: ...

    def erase(self) -> None:
        """It can be repeated."""


def holdings(settings: Settings, buyer: str) -> list[Holding]:
    """In the order of erasing: the ways in first, and each thing before whatever it is found by."""
    channels = _Channels(notify.ChannelBook(settings), buyer)
    homes = settings.home / properties.FILE_NAME

    def own() -> ColumnValues:
        return {"buyer": buyer}

    def news() -> ColumnValues:
        held = read_rows(homes, properties.BUYERS_ROWS, own())["properties"] if homes.exists() else []
        return {
            "buyer": buyer,
            "quoted": quote(buyer),
            "channels": json.dumps([channel.id for channel in channels.theirs()]),
            "properties": json.dumps([row["token"] for row in held]),
        }

    return [
        _Passes(settings, buyer),
        _Profiles(settings, buyer),
        _Rows(settings.ledger_db, ledger.BUYERS_ROWS, own, {"entries": "recorded call", "departures": "note"}),
        _Memos(settings, buyer),
        _Rows(notify.NotificationStore(settings).path, notify.BUYERS_ROWS, news, {"messages": "message"}),
        channels,
        _Rows(homes, properties.BUYERS_ROWS, own, {"properties": "saved home", "reminders": "sent reminder"}),
        _Rows(settings.home / quotes.FILE_NAME, quotes.BUYERS_ROWS, own, {"quotes": "mortgage quote"}),
    ]


@dataclass(frozen=True)
class _Rows:
    store: Path
    where: Where
    values: Callable[[], ColumnValues]
    nouns: dict[str, str]  # of the tables worth counting

    def counts(self) -> dict[str, int]:
        found = count_rows(self.store, self.where, self.values()) if self.store.exists() else {}
        return {noun: found.get(table, 0) for table, noun in self.nouns.items()}

    def files(self) -> Files:
        for table, rows in read_rows(self.store, self.where, self.values()).items() if self.store.exists() else ():
            if rows:
                opened = [{name: _opened(cell) for name, cell in row.items()} for row in rows]
                yield f"{self.store.stem}/{table}.json", _json(opened)

    def erase(self) -> None:
        for path in reversed(with_earlier_formats(self.store)):
            erase_rows(path, self.where, self.values())


@dataclass(frozen=True)
class _Profiles:
    settings: Settings
    buyer: str

    def counts(self) -> dict[str, int]:
        copies, own = self._find()
        return {"profile": len(own), "earlier profile": len(copies)}

    def files(self) -> Files:
        copies, own = self._find()
        yield from (("numbers.toml", path.read_bytes()) for path in own)
        yield from ((f"earlier-numbers/{n}.toml", path.read_bytes()) for n, path in enumerate(copies, 1))

    def erase(self) -> None:
        copies, own = self._find()
        for path in (*copies, *own):
            path.unlink(missing_ok=True)

    def _find(self) -> tuple[list[Path], list[Path]]:
        """A copy is known by the id in it. One from before ids were written in is known by its name."""
        roster, register = profile_files(self.settings.buyers), read_register(self.settings.buyers)
        own = [file for file in roster if file.id == self.buyer and file.path.exists()]
        names = [self.buyer, *(file.name for file in own if file.name not in register)]

        def is_theirs(path: Path) -> bool:
            marked = None
            with suppress(UserError):
                marked = marked_id(decode(read_content(path)))
            named = any(path.name.lstrip(".").lower().startswith(f"{name.lower()}.toml") for name in names)
            return marked == self.buyer if marked else named

        folders = self.settings.buyers, self.settings.home / BEFORE_UPGRADE / self.settings.buyers.name
        others = {path for folder in folders for path in folder.glob("*")} - {file.path for file in roster}
        return sorted(path for path in others if path.is_file() and is_theirs(path)), [file.path for file in own]


@dataclass(frozen=True)
class _Memos:
    settings: Settings
    buyer: str

    def counts(self) -> dict[str, int]:
        return {"memo": len(list_memos(self.settings, self.buyer))}

    def files(self) -> Files:
        for path in sorted(buyer_folder(self.settings, self.buyer).glob("[0-9]*/*")):
            yield f"memos/{path.parent.name}/{path.name}", path.read_bytes()

    def erase(self) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(buyer_folder(self.settings, self.buyer))


@dataclass(frozen=True)
class _Channels:
    book: notify.ChannelBook
    buyer: str

    def theirs(self) -> list[SecretChannel]:
        return [channel for channel in self.book.channels() if channel.buyer == self.buyer]

    def counts(self) -> dict[str, int]:
        return {"notification channel": len(self.theirs())}

    def files(self) -> Files:
        """An address can hold the password of the owner's mailbox."""
        if theirs := self.theirs():
            yield "notifications/channels.json", _json([each.model_dump(exclude={"url"}) for each in theirs])

    def erase(self) -> None:
        if self.theirs():
            with self.book.changing() as channels:
                for channel in self.theirs():
                    del channels[channel.id]


@dataclass(frozen=True)
class _Passes:
    settings: Settings
    buyer: str

    def counts(self) -> dict[str, int]:
        kinds = [each.kind for each in buyers_passes(self.settings).get(self.buyer, ())]
        return {"sign-in": kinds.count("session"), "invitation": kinds.count("invitation")}

    def files(self) -> Files:
        if held := buyers_passes(self.settings).get(self.buyer):
            yield "sign-ins.json", _json([each._asdict() for each in held])

    def erase(self) -> None:
        end_access(self.settings, self.buyer)


def _opened(cell: object) -> object:
    """Many columns hold JSON."""
    with suppress(ValueError):
        if isinstance(cell, str) and cell.startswith(("{", "[")):
            return json.loads(cell)
    return cell


def _json(value: object) -> bytes:
    return json.dumps(value, indent=1, ensure_ascii=False, default=str).encode(errors="replace")

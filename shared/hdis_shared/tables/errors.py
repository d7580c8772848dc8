"""Why a file is refused."""

from hdis_shared.base.errors import UserError


class UnreadableError(UserError):
    """A file we refuse. Whoever knows the file's name puts it in front."""

    def __init__(self, problem: str, place: str = "") -> None:
        super().__init__(problem)
        self.place = place

    def naming(self, name: str) -> UserError:
        return UserError(f"{', '.join(filter(None, (name, self.place)))}: {self}")


class ForeignError(UnreadableError):
    """A sound file that holds nothing for us. Inside an archive it is passed over."""


class TooLargeError(UnreadableError):
    """A file past one of our limits, which is not worth a second look."""


def too_large(what: str) -> UnreadableError:
    return TooLargeError(f"{what}, far more than any source we read. Check that it is the right file, or split it.")

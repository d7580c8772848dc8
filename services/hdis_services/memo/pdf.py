"""The memo as a one-page PDF. Its text reaches typst as JSON, never as markup."""

import subprocess
import sys

from hdis_services.memo.content import Memo

_LONGEST_SECONDS = 120


def to_pdf(memo: Memo) -> bytes:
    """In a process of its own: typst keeps its recent layouts, which grows a service by hundreds of megabytes."""
    command = [sys.executable, "-P", "-m", "hdis_services.memo.typeset"]
    done = subprocess.run(
        command, input=memo.model_dump_json().encode(), capture_output=True, timeout=_LONGEST_SECONDS, check=False
    )
    if done.returncode:
        raise RuntimeError(f"typst ended with status {done.returncode}: {done.stderr.decode(errors='replace')[-500:]}")
    return done.stdout

"""hdis export"""

import argparse
import io
import json
import sys

from hdis.commands._flags import Commands, add_command, add_json, add_sample
from hdis_shared.base.errors import UserError


def register(commands: Commands) -> None:
    parser = add_command(commands, "export", "print the stored observations as CSV", run)
    parser.epilog = "TRREB's and CREA's figures are for your own use: do not pass them on."
    parser.add_argument("--all", action="store_true", help="every vintage and revision, with release dates and sources")
    add_sample(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from hdis_services.ingest import export, sample
    from hdis_shared.base.settings import Settings
    from hdis_shared.stores.observations import ObservationStore

    settings = Settings.from_env(sample=args.sample)
    rows = (
        sample.sample_observations() if settings.sample else ObservationStore(settings.observations_db).observations()
    )
    if not rows:
        raise UserError(f"Nothing is stored in {settings.home}. Run `hdis fetch` or `hdis import` first.")
    records = export.everything(rows) if args.all else export.newest(rows)
    if args.json:
        print(json.dumps(records))
        return
    if isinstance(sys.stdout, io.TextIOWrapper):  # the same bytes on every platform
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    export.write_csv(records, sys.stdout)

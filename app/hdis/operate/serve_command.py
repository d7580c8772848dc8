"""hdis serve"""

import argparse
import importlib

from hdis.operate.systems import refuse_on_windows
from hdis.terminal.flags import Commands, add_command, add_nats, add_sample


def register(commands: Commands) -> None:
    parser = add_command(commands, "serve", "run one service", run)
    parser.add_argument(
        "service",
        help="ingest, signal, regime, plateau, leverage, montecarlo, regret, decision, memo, journey or notify",
    )
    add_nats(parser)
    add_sample(parser)


def run(args: argparse.Namespace) -> None:
    refuse_on_windows("serve")
    from hdis_shared.base.errors import UserError, nearest
    from hdis_shared.base.settings import Settings
    from hdis_shared.bus.runtime import run_service
    from hdis_shared.bus.settings import BusSettings
    from hdis_shared.bus.topology import ROUTES

    if args.service not in ROUTES:
        raise UserError(f"There is no service '{args.service}'. {nearest(args.service, ROUTES)}")
    settings = Settings.from_env(sample=args.sample)
    bind = importlib.import_module(f"hdis_services.{args.service}.service").bind
    run_service(args.service, bind, settings, BusSettings.from_env(settings, args.nats))

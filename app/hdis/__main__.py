from hdis.cli import main

raise SystemExit(main())

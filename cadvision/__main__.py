from cadvision.cli.main import main

raise SystemExit(main())

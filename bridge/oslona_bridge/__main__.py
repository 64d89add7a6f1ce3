import sys

from oslona_bridge.cli.main import main

sys.exit(main())

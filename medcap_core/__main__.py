import sys

from medcap_core.cli import main

sys.exit(main())

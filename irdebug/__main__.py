import sys

from irdebug.cli.main import main

sys.exit(main())

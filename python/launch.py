"""How the mlgoc program runs the package beside this file, which then need not be installed."""

import sys

try:
    from mlgoc.commands import main
except ModuleNotFoundError as error:
    sys.exit(
        f"mlgoc: error: {sys.executable} has no module '{error.name}'; "
        "install it with `pip install numpy ml_dtypes`"
    )

sys.exit(main())

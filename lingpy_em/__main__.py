"""`python -m lingpy_em` is `lingpy-em`, for a system whose PATH lacks the programs of pip."""

import sys

from cldfbench_commands.em.shared.main import main

if __name__ == "__main__":
    sys.exit(main())

"""All that can be said of a Python entrant, besides what tournament/messages/ says of any.

Importing this package makes all its messages known to `from_json`. It imports nothing that runs
inside an entrant's process.
"""

from tournament.languages.python.messages import answers, contract, errors, live, loading, slips

__all__ = ["answers", "contract", "errors", "live", "loading", "slips"]

"""Sends a drive's journal and frames over Lab Streaming Layer, to line up with other instruments.

The outlets last as long as the window, so that a recorder can pick them before the first drive.
"""

import json
import platform
import time
from collections.abc import Callable, Sequence
from typing import Any, Literal

from railsim import __version__
from railsim.files.errors import UserError
from railsim.trials.journal import Entry

Reach = Literal["machine", "network"]
MARKER_STREAM, SAMPLE_STREAM = "railsim-events", "railsim-samples"
CHANNELS = {
    "time_s": "seconds",
    "position_m": "meters",
    "speed_mps": "meters per second",
    "throttle": "share",
    "brake": "share",
    "emergency": "0 or 1",
    "acknowledge": "0 or 1",
}
THIS_MACHINE_ONLY = """
[ports]
IPv6 = disable
[multicast]
ResolveScope = machine
ListenAddress = 127.0.0.1
MachineAddresses = {127.0.0.1}
AddressesOverride = {127.0.0.1}
Interfaces = {127.0.0.1}
[lab]
KnownPeers = {127.0.0.1}
[log]
level = -2
"""


class Outlets:
    """Times are given on `time.perf_counter`'s clock, and sent on LSL's."""

    def __init__(self, reach: Reach) -> None:
        try:
            import pylsl
        except (ImportError, RuntimeError) as error:  # the second, where liblsl is missing
            cause = str(error).partition("\n")[0]
            raise UserError(f'--lsl needs pip install "railsim[lsl]" and liblsl: {cause}') from None
        if reach == "machine":
            pylsl.set_config_content(THIS_MACHINE_ONLY)
        self._lsl_clock: Callable[[], float] = pylsl.local_clock

        def outlet(name: str, kind: str, units: dict[str, str], number_format: int) -> Any:
            source = f"{name}@{platform.node()}"  # lets a recorder find it again after a restart
            info = pylsl.StreamInfo(name, kind, len(units), 0.0, number_format, source)
            info.set_channel_labels(list(units))
            info.set_channel_units(list(units.values()))
            info.desc().append_child_value("software", f"railsim {__version__}")
            return pylsl.StreamOutlet(info)

        self._markers = outlet(MARKER_STREAM, "Markers", {"entry": "JSON"}, pylsl.cf_string)
        self._samples = outlet(SAMPLE_STREAM, "Control", CHANNELS, pylsl.cf_double64)

    def lsl_time_s(self, perf_counter_s: float) -> float:
        """The two clocks may differ. Of a few readings, the one least held up is the truest."""
        pairs = [(time.perf_counter(), self._lsl_clock()) for _ in range(5)]
        return perf_counter_s + min(lsl_s - own_s for own_s, lsl_s in pairs)

    def mark(self, entry: Entry, lsl_time_s: float, drive: str) -> None:
        marker = json.dumps(entry.model_dump(exclude_none=True) | {"drive": drive})
        self._markers.push_sample([marker], lsl_time_s)

    def sample(self, values: Sequence[float], lsl_time_s: float) -> None:
        self._samples.push_sample(list(values), lsl_time_s)

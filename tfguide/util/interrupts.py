"""The signals that terminate a command."""

import _thread
import signal
import sys
import threading

_SIGNALS = [it for it in signal.Signals if it.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_RETRY_DELAY_SECONDS = 0.2


def install_interrupt_handlers() -> None:
    """Handle SIGTERM and SIGHUP like Ctrl-C, so that runs are killed and sandboxes removed."""
    for number in _SIGNALS:
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    sys.unraisablehook = _retry_discarded_interrupt


def _retry_discarded_interrupt(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python discards an exception raised in a finalizer, and every import runs one. The retry is
    delayed because it would be discarded again if it were raised within this hook."""
    if unraisable.exc_type is not KeyboardInterrupt:
        sys.__unraisablehook__(unraisable)
        return
    handled = [it for it in _SIGNALS if signal.getsignal(it) is signal.default_int_handler]
    timer = threading.Timer(_RETRY_DELAY_SECONDS, _thread.interrupt_main, handled[:1])
    timer.daemon = True
    timer.start()

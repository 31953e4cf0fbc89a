import signal
import sys
from importlib import import_module

from features.stack import StackError

command, *arguments = sys.argv[1:]
sys.stdout.reconfigure(line_buffering=True)
signal.signal(signal.SIGTERM, signal.default_int_handler)  # Clean up as after Ctrl-C.
try:
    sys.exit(import_module(f"features.runner.{command}").main(arguments))
except StackError as error:
    sys.exit(str(error))
except (KeyboardInterrupt, BrokenPipeError):
    sys.exit(130)

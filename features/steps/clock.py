"""Time that passes at once."""

from behave import step

from features.world.phrases import SECONDS
from features.world.waiting import jump


@step("{seconds:Duration} pass")
@step("{seconds:Duration} passes")
def time_passes(context, seconds):
    jump(context, seconds)


@step("a new day begins, after a quiet one")
def new_day(context):
    """Every rate window is empty, and none is about to end."""
    day = SECONDS["day"]
    jump(context, 2 * day - context.stack.clock.now().timestamp() % day)

"""The `check_in` tool. It only reads: `converse` makes the change that its reply tells of."""

from functions import _aws
from functions._tool import tool_function
from trailtext.check_ins.asking import answer_wish
from trailtext.clock import Deadline
from trailtext.tools.call import Context, Outcome
from trailtext.tools.check_ins import CHECK_IN, CheckInWish


@tool_function(CHECK_IN)
def handler(arguments: CheckInWish, context: Context, deadline: Deadline) -> Outcome:
    return Outcome.of(answer_wish(arguments, context, _aws.table()))

"""Turns a tool's contract and its answer into a Lambda handler."""

from collections.abc import Callable
from typing import Any

from aws_lambda_powertools.utilities.parser import parse
from aws_lambda_powertools.utilities.typing import LambdaContext
from pydantic import ValidationError

from functions import _aws
from functions._telemetry import Handler, hiding_error_text, logger
from trailtext.clock import Deadline
from trailtext.errors import TrailTextError
from trailtext.state.large_results import wrap
from trailtext.tools.call import ROWS_FOR_THE_MODEL, Context, Outcome, ToolRequest
from trailtext.tools.contract import A, Failure, Tool

WRAP_UP_S = 2  # to say that an upstream was too slow, before the caller stops waiting

Answer = Callable[[A, Context, Deadline], Outcome]


def tool_function(tool: Tool[A, Any]) -> Callable[[Answer[A]], Handler]:
    def decorate(answer: Answer[A]) -> Handler:
        def run(request: ToolRequest, deadline: Deadline) -> Outcome:
            try:
                arguments = tool.arguments.model_validate(request.arguments)
            except ValidationError as error:
                return Outcome.of(Failure.of_arguments(error))
            try:
                return answer(arguments, request.context, deadline)
            except TrailTextError as error:
                return Outcome.of(Failure.of(error))

        @hiding_error_text
        def handler(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
            request = parse(event, ToolRequest)
            deadline = _aws.deadline(lambda_context)
            if request.context.time_left_s is not None:
                deadline = deadline.within(request.context.time_left_s)
            outcome = run(request, deadline.leaving(WRAP_UP_S))
            outcome = outcome.model_copy(update={"resolved": request.context.resolved})
            if request.context.max_rows > ROWS_FOR_THE_MODEL:  # code asked, and may get a lot
                bucket = _aws.bucket_of(request.context)
                result = wrap(outcome.result, bucket, request.context.conversation_id)
                outcome = outcome.model_copy(update={"result": result})
            logger.info("Tool finished", tool=tool.name, status=outcome.status)
            return outcome.model_dump(mode="json")

        return handler

    return decorate

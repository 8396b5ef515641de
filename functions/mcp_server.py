"""Serves the tools over MCP at `/mcp`. It is off until the secret TRAILTEXT_MCP_TOKEN exists."""

import hmac
import re
from typing import Any
from urllib.parse import parse_qsl

from aws_lambda_powertools.utilities.typing import LambdaContext
from mcp.server.transport_security import TransportSecuritySettings

from functions import _asgi, _aws, _mcp, _secrets
from functions._telemetry import hiding_error_text

WRAP_UP_S = 2
CLIENT_NAME = re.compile(r"[A-Za-z0-9_-]{0,40}")


@hiding_error_text
def handler(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
    token = _secrets.secret("TRAILTEXT_MCP_TOKEN")
    if token is None:
        return {"statusCode": 404, "body": "Not found"}
    scheme, _, given = event["headers"].get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(given.encode(), token.encode()):
        return {"statusCode": 401, "headers": {"WWW-Authenticate": "Bearer"}, "body": "No access"}
    if event["requestContext"]["http"]["method"] != "POST":  # a GET would hold a stream open
        return {"statusCode": 405, "headers": {"Allow": "POST"}, "body": "Use POST"}
    client = dict(parse_qsl(event["rawQueryString"])).get("client", "")
    if not CLIENT_NAME.fullmatch(client):
        return {"statusCode": 400, "body": "client takes up to 40 letters, digits, - and _"}
    # An app can be started only once, so each invocation builds its own.
    server = _mcp.server(_aws.deadline(lambda_context).leaving(WRAP_UP_S).remaining_s, client)
    own_host = TransportSecuritySettings(allowed_hosts=[event["requestContext"]["domainName"]])
    app = server.streamable_http_app(
        stateless_http=True, json_response=True, transport_security=own_host
    )
    return _asgi.serve(app, event, lambda_context, lifespan="on")

"""What Open-Meteo's services share: a paid host beside each free one."""

import re

from trailtext.sources.upstream import Upstream

KEY_VARIABLE = "TRAILTEXT_OPEN_METEO_KEY"


def paid(url: str) -> str:
    return re.sub(r"/(?=(?:[a-z-]+-)?api\.open-meteo\.com/)", "/customer-", url)


def free(url: str) -> str:
    return re.sub(r"/customer-(?=(?:[a-z-]+-)?api\.open-meteo\.com/)", "/", url)


def host_and_key(upstream: Upstream, url: str) -> tuple[str, dict[str, str]]:
    """The free hosts count requests by address, and Lambda's are shared with strangers."""
    key = upstream.secret(KEY_VARIABLE)
    return (paid(url), {"apikey": key}) if key else (url, {})

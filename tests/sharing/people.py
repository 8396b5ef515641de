import re

import httpx2

MOM, DAD = "+12065550142", "+12065550177"
SPOT = "47.4280, -121.4135"


def code_in(exchange):
    return re.search(r"(?:FOLLOW|PAIR) (\d\w{7})", " ".join(exchange.replies))[1]


def said(exchange):
    return " ".join(exchange.replies)


def page_of(exchange):
    return re.search(r"http\S+/f/\w+", said(exchange))[0]


def fetch(url):
    return httpx2.get(url, trust_env=False, timeout=60)


def start_following(stack, follower=MOM):
    code = code_in(stack.text(f"I am at {SPOT} nobo. SHARE as Ana"))
    assert "You now follow Ana" in said(stack.text(f"FOLLOW {code}", follower))
    return code

"""Keeps what the upstreams answer, less all that is the operator's, and saves it as a scene."""

import gzip
import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Self
from urllib.parse import quote, urlsplit

from functions import _aws
from functions._secrets import secret
from functions._sources import SourceSettings
from infra.aws.doctor.findings import Diagnosis, failed, passed
from infra.local.scenes.files import write_whole
from infra.local.scenes.report import Answer, Report
from infra.local.scenes.scene import Scene
from infra.local.scenes.upstreams import real_addresses
from trailtext.settings import ReplaySettings
from trailtext.sources import firms, open_meteo
from trailtext.sources.addresses import Addresses
from trailtext.sources.http import Parameters, Response

# As people write them. Ten bare digits are far more often a time or an id.
_PHONE_NUMBER = re.compile(
    rb"(?<![\d.])(?<!\d-)(?:\+1\d{10}|(?:\+?1[ .-])?(?:\(\d{3}\) ?|\d{3}[ -])\d{3}[ -]\d{4}"
    rb"|\d{3}\.\d{3}\.\d{4})(?!\d|[.-]\d)"
)


@dataclass
class Recorder:
    addresses: Addresses  # as they are set, which may hold a password or a key
    private: list[str]
    now: datetime
    label: str  # of the scene that is answering, if one is
    findings: list[Diagnosis] = field(default_factory=list)
    _answers: list[Answer] = field(default_factory=list)

    @classmethod
    def from_environment(cls, keys: Iterable[str]) -> Self:
        addresses, label = Addresses.from_environment(), ReplaySettings.from_environment().label
        logins = {urlsplit(url).netloc.rpartition("@")[0] for _, url in addresses}
        as_headers = (b64encode(login.encode()).decode() for login in logins)
        contact = SourceSettings.from_environment().contact
        private = filter(None, [*map(secret, keys), *logins, *as_headers, contact])
        return cls(addresses, list(private), _aws.now(), label)

    def overhear(self, url: str, parameters: Parameters, response: Response) -> None:
        is_picture = response.headers.get("content-type", "").startswith("image/")
        body = response.body if is_picture else self._scrubbed(response.body)
        asked = {name: self._without_private(str(value)) for name, value in parameters.items()}
        usual = self._without_private(self._as_usual(url.partition("?")[0]))
        self._answers.append(Answer.of(usual, asked, response.status, body))

    def save(self, path: Path) -> Diagnosis:
        lines = [f"{one.verdict}: {one.subject}: {one.detail}" for one in self.findings]
        findings = [self._scrubbed(line.encode()).decode() for line in lines]
        scene = Scene(
            label=self.label or f"REPLAY {self.now:%Y-%m-%d}",
            now=self.now,
            report=Report(version=1, findings=findings, answers=self._answers),
        )
        content = scene.model_dump_json(by_alias=True, exclude_defaults=True, indent=1).encode()
        try:
            write_whole(path, gzip.compress(content) if path.suffix == ".gz" else content)
        except OSError as error:
            return failed("Report", f"Cannot write {path}: {error.strerror}.", "Name another file.")
        return passed("Report", f"{len(self._answers)} answers are in {path}, which is a scene.")

    def _as_usual(self, url: str) -> str:
        """A publisher's second host is saved as its first."""
        url = open_meteo.free(url.replace(firms.MIRROR, firms.HOST))
        usual_of = {
            getattr(self.addresses, setting, usual).partition("{")[0]: usual.partition("{")[0]
            for setting, usual in real_addresses().items()
            if usual
        }
        own = max(filter(url.startswith, usual_of), key=len, default="")
        return usual_of.get(own, "") + url.removeprefix(own)

    def _without_private(self, text: str) -> str:
        return self._hidden(text.encode()).decode()

    def _scrubbed(self, body: bytes) -> bytes:
        return _PHONE_NUMBER.sub(b"[number]", self._hidden(body))

    def _hidden(self, body: bytes) -> bytes:
        """An error page may quote the request."""
        for value in self.private:
            for spelling in {value, quote(value, safe="")}:
                body = body.replace(spelling.encode(), b"[private]")
        return body

"""Who runs the line, and the replies that carriers require it to give in their name."""

from trailtext.domain.phrase import Phrase
from trailtext.settings import Settings
from trailtext.sms.inbound.keywords import Keyword
from trailtext.state.senders import Device
from trailtext.text.gsm import ALPHABET, to_gsm
from trailtext.text.shaping import shape
from trailtext.wording import fixed
from trailtext.wording.voice import Voice

REQUIRED_REPLIES = (Keyword.STOP, Keyword.START, Keyword.HELP)


class Operator(Settings):
    """Any value is taken, since a setting that failed to load would silence emergency replies."""

    brand: str = "TrailText"  # as it is registered with the carriers
    support: str = ""  # an email address, a web address or a phone number

    def reply_to(
        self, keyword: Keyword, voice: Voice, label: str = "", device: Device | None = None
    ) -> list[str]:
        """The fullest wording that fits one text, or else the briefest."""
        for wording in self._wordings(keyword):
            sentences = (voice.say(one, brand=self.brand, support=self.support) for one in wording)
            if len(texts := shape(" ".join(sentences), label).parts) == 1:
                break
        if device or not set(self.support) <= ALPHABET | {"@"}:
            return texts
        # "@" is spelt out only for satellite messengers. To a phone, an address goes as it is.
        return [text.replace(to_gsm(self.support), self.support) for text in texts]

    def _wordings(self, keyword: Keyword) -> list[list[Phrase]]:
        if keyword is not Keyword.HELP:
            return [[fixed.STARTED if keyword is Keyword.START else fixed.STOPPED]]
        support = [fixed.SUPPORT] if self.support else []  # last, so that no full stop joins it
        return [
            [fixed.ABOUT, fixed.EXAMPLE, fixed.NOT_RESCUE, fixed.WAYS_OUT, *support],
            [fixed.ABOUT, fixed.NOT_RESCUE, fixed.WAYS_OUT, *support],
            [fixed.ABOUT, fixed.NOT_RESCUE, fixed.WAY_OUT, *support],
        ]

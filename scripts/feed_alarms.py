"""Writes the feeds' alarms and graph into template.yaml: `python -m scripts.feed_alarms`."""

import re
from datetime import timedelta
from pathlib import Path

from trailtext.sources.catalogue import scheduled
from trailtext.sources.snapshots import Feed

TEMPLATE = Path(__file__).parents[1] / "template.yaml"
MISSED_REFRESHES = 6
LONGEST_WAIT = timedelta(days=14)
ALARM = """\
  Stale{name}Alarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${{AWS::StackName}}-Stale{name}
      AlarmDescription: The {key} feed is over {age} old
      Namespace: TrailText
      MetricName: FeedAgeMinutes
      Dimensions: [{{Name: service, Value: !Ref AWS::StackName}}, {{Name: feed, Value: {key}}}]
      Statistic: Minimum
      Period: 900
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: {minutes}
      TreatMissingData: breaching
      AlarmActions: [!Ref AlarmTopic]

"""
LINE = '["TrailText", "FeedAgeMinutes", "service", "${{AWS::StackName}}", "feed", "{}"]'


def template() -> str:
    alarms = "".join(map(_alarm, scheduled()))
    # A feed that is days old by design would flatten the others' lines.
    hourly = [feed for feed in scheduled() if feed.refresh_every < timedelta(days=1)]
    lines = ",\n".join(" " * 14 + LINE.format(feed.key) for feed in hourly)
    text = TEMPLATE.read_text(encoding="utf-8")
    text = re.sub(r"(?m)(^  Stale\w+Alarm:\n(    .*\n)+\n)+", alarms, text)
    return re.sub(r'( +\["TrailText", "FeedAgeMinutes", [^]]+\](,\n)?)+', lines, text)


def _alarm(feed: Feed) -> str:
    wait = max(min(MISSED_REFRESHES * feed.refresh_every, LONGEST_WAIT), 2 * feed.refresh_every)
    minutes = wait // timedelta(minutes=1)
    return ALARM.format(
        name="".join(word.title() for word in reversed(feed.key.split("-"))),
        key=feed.key,
        age=f"{wait.days} days" if wait.days > 1 else f"{minutes / 60:g} h",
        minutes=minutes,
    )


if __name__ == "__main__":
    TEMPLATE.write_text(template(), encoding="utf-8")

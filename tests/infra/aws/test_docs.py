import pytest

from infra.aws.deploy.secrets import secret_names
from infra.aws.template import resources, template, template_path

ALARMS = [name.removesuffix("Alarm") for name in resources("AWS::CloudWatch::Alarm")]


@pytest.mark.parametrize(
    ("heading", "names"),
    [("Alarms", ALARMS), ("Secrets", secret_names()), ("Parameters", template()["Parameters"])],
)
def test_the_manual_has_a_row_for_all_that_the_template_has_and_no_other(heading, names):
    page = (template_path().parent / "docs/operations.md").read_text(encoding="utf-8")
    section = page.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]

    first_cells = [row.split("|")[1] for row in section.splitlines() if row.startswith("| `")]

    assert {name.strip(" `") for cell in first_cells for name in cell.split(",")} == set(names)


def test_the_schedules_are_stopped_before_the_bucket_is_emptied():
    page = (template_path().parent / "docs/deploy.md").read_text(encoding="utf-8")
    steps = page.partition("\n## Removing\n")[2]

    assert steps.index("aws events disable-rule") < steps.index("aws s3 rm")

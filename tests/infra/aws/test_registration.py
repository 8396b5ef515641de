import pytest

from infra.aws.deploy.account import DeployedStack
from infra.aws.deploy.registration import SAMPLE_ANSWER
from infra.aws.doctor.wiring import _link_domain
from infra.aws.template import defaults
from infra.local.server import HttpResponse, serving
from tests.infra.aws.account import NUMBER, Refusal
from tests.infra.aws.test_doctor import examine, verdicts

pytestmark = pytest.mark.usefixtures("account")

FIRST_RELEASES_HELP = (
    "TrailText: fires, weather, maps. Try: fires near PCT mile 2400. "
    "Not rescue: in an emergency use SOS or 911. STOP opts out, FORGET erases data."
)


def form(ran):
    lines = ran.out.partition("registration\n")[2].partition("\n\n")[0].splitlines()
    return dict(line.strip().split(": ", 1) for line in lines)


def test_the_forms_answers_are_the_stacks_own(deploy, account):
    answers = form(deploy(TRAILTEXT_BRAND="Ridge Line"))

    assert answers["HELP reply"] == account.keywords["HELP"]
    assert answers["Privacy policy"] == f"{account.web_url}/privacy"
    assert NUMBER in answers["How people opt in"]
    for branded in ("Opt-in reply", "HELP reply", "STOP reply", "Sample 1", "Sample 2"):
        assert "Ridge Line" in answers[branded]


def test_a_dry_run_answers_the_form_too(deploy):
    answers = form(deploy("--dry-run", "--link-domain", "maps.example.org"))

    assert answers["Terms"] == "https://maps.example.org/terms"


def test_the_first_releases_command_works_and_says_what_registration_lacks(deploy, account):
    ran = deploy(support=None)

    assert ran.code == 0
    assert account.keywords["HELP"] == FIRST_RELEASES_HELP
    assert "--support" in ran.out.partition("Left to do")[2]


@pytest.mark.parametrize(
    ("support", "said"), [("Ask Sam", "names no email"), ("example.org/~sam", "characters")]
)
def test_a_contact_that_help_cannot_give_is_pointed_out(deploy, support, said):
    ran = deploy(support=support)

    assert said in form(ran)["Support contact"]
    assert said in ran.out.partition("Left to do")[2]


def test_a_blank_brand_is_refused(deploy):
    assert "Brand cannot be" in deploy("--brand", " ").err


def test_the_sample_answer_is_one_that_the_demo_sends(demo):
    assert SAMPLE_ANSWER in demo.text("fires near Snoqualmie Pass").replies[0]


def test_a_stack_with_none_of_the_new_parameters_upgrades(deploy, account, monkeypatch):
    deploy(support=None)
    describe, runs = account.DescribeStacks, len(account.sam_runs)

    def as_it_was(**given):
        answer = describe(**given)
        if len(account.sam_runs) == runs:
            answer["Stacks"][0]["Parameters"] = [
                {"ParameterKey": "PhoneNumber", "ParameterValue": NUMBER}
            ]
        return answer

    monkeypatch.setattr(account, "DescribeStacks", as_it_was)

    assert deploy("--support", "new@example.org", number=None).code == 0
    assert account.keywords["HELP"].endswith("new@example.org")


def test_our_own_help_text_follows_the_contact_and_an_approved_one_is_kept(deploy, account):
    deploy()
    deploy(support="206-555-0100")
    assert account.keywords["HELP"].endswith("206-555-0100")

    account.keywords["HELP"] = approved = "Ridge Line: see example.org/help. In danger, call 911."
    assert "HELP text kept" in deploy().out
    assert account.keywords["HELP"] == approved


def test_where_aws_keeps_the_opt_outs_start_and_unstop_undo_one(deploy, account):
    account.number["NumberType"], account.keywords["START"] = "TOLL_FREE", "As approved"
    account.refusals["opt-outs"] = Refusal("ValidationException")

    deploy()

    assert [account.keyword_actions[word] for word in ("START", "UNSTOP")] == ["OPT_IN"] * 2
    assert account.keywords["START"] == "As approved"
    assert "rates may apply" in account.keywords["UNSTOP"]
    assert examine() == {"Opt-outs": "warn"}


@pytest.mark.parametrize(("page", "found"), [(NUMBER, {}), ("Parked", {"Link domain": "fail"})])
def test_a_link_domain_must_lead_to_this_stacks_terms(monkeypatch, page, found):
    parameters = defaults() | {"LinkDomain": "maps.example.org", "PhoneNumber": NUMBER}
    stack = DeployedStack("trailtext", "CREATE_COMPLETE", parameters, {"WebUrl": "unused"})

    with serving(lambda it: HttpResponse(200, page.encode() * (it.path == "/terms"))) as url:
        monkeypatch.setattr(DeployedStack, "site", f"{url}/")  # the real one needs a certificate
        assert verdicts(_link_domain(stack)) == found

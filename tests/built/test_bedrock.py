from infra.local.scripted_claude import reply, say, use
from tests.built.conftest import deploying
from tests.infra.local.examples import MILE


def test_both_models_are_called_under_their_functions_roles_with_no_key(tmp_path):
    code = 'await ask_model("Which mile?", {"type": "object"})'
    with deploying(tmp_path, {}, bedrock="us") as deployed:
        deployed.model.turns.extend([use(("run_code", {"code": code})), say(MILE), reply()])
        answer = deployed.stack.text("which mile was that?")
        assert (answer.brain, answer.steps[0].outcome.result["value"]) == ("claude", {"mile": 2402})
        assert deployed.did("converse", "bedrock:InvokeModel")
        assert deployed.did("ask_model", "bedrock:InvokeModel")
        deployed.check()

"""Reloads, shadows and rollouts on running gateways."""

import asyncio
import shutil
from contextlib import AsyncExitStack
from itertools import count

from tests.support.rig import PATIENCE_S, Echo, eventually, running
from verdictgate.deciding import Decider
from verdictgate.inference import SHIPPED
from verdictgate.runtime.kafka.settings import Outlet
from verdictgate.runtime.releases.policy_file import PolicyFile

STABLE = "rollout: {min_sample: 20, promote_after: 20, min_stage_time: 0s, slow_factor: 1000}\n"
HARMFUL = STABLE + "blocklist: [example.com]\n"

_numbers = count()


class Choosy(Echo):
    """Declines under a policy that blocks example.com, as if every hit came from there."""

    def decide(self, case):
        if "example.com" in self.policy.blocklist:
            case = case.model_copy(update={"live": (), "rag": ()})
        return super().decide(case)


def from_file(path, core=Choosy):
    file = PolicyFile(path)
    return {"arbiter": core(file.policy), "file": file}


def mount(folder, text):
    """As the kubelet updates a ConfigMap: a new folder, and one symlink swapped."""
    version = folder / f"..{next(_numbers)}"
    version.mkdir(parents=True)
    (version / "policy.yaml").write_text(text)
    (folder / "..next").symlink_to(version.name)
    (folder / "..next").replace(folder / "..data")
    if not (path := folder / "policy.yaml").is_symlink():
        path.symlink_to("..data/policy.yaml")
    return path


async def order(rig, action, **body):
    code, status = await rig.post(f"/v1/rollout/{action}", body)
    assert code == 200, status
    return status


async def trouble(rig):
    async def troubles():
        return (await rig.get("/v1/rollout"))[1]["troubles"]

    return (await eventually(troubles))[0]


async def traffic(rigs, until):
    verdicts = []
    async with asyncio.timeout(PATIENCE_S):
        while not until():
            names = [f"u{next(_numbers)}" for _ in range(40)]
            asks = (rigs[n % len(rigs)].arbitrate(name) for n, name in enumerate(names))
            verdicts += await asyncio.gather(*asks)
    return verdicts


async def test_two_workers_roll_back_a_harmful_candidate_and_finish_an_identical_one(
    kafka, tmp_path
):
    path = mount(tmp_path / "config", STABLE)
    async with AsyncExitStack() as stack:
        rigs = [
            await stack.enter_async_context(running(tmp_path / name, kafka, **from_file(path)))
            for name in "ab"
        ]
        gateways = [rig.gateway for rig in rigs]

        def all_have(action):
            return all(
                g.release.changes and g.release.changes[-1].action == action for g in gateways
            )

        await order(rigs[0], "start", policy=HARMFUL)
        verdicts = await traffic(rigs, lambda: all_have("abort"))
        assert gateways[1].release.changes[-1].cause.startswith("automatic: false alarms")
        assert {(v["arm"], v["answer"]) for v in verdicts} == {
            ("stable", "L+R"),
            ("candidate", None),
        }

        await order(rigs[1], "start", policy=STABLE)
        await traffic(rigs, lambda: all_have("finish"))
        assert [change.outcome for change in gateways[0].release.changes[2:]] == [
            "at stage 1 of 3, 20%",
            "at stage 2 of 3, 50%",
            "at stage 3 of 3, 100%",
            "stable",
        ]
        assert all(gateway.counters["verdicts"] for gateway in gateways)
        await order(rigs[0], "start", policy=HARMFUL, shadow=True)
        await eventually(lambda: all_have("start"))
        assert gateways[0].release == gateways[1].release
    async with running(tmp_path / "new", kafka, **from_file(path)) as rig:
        assert rig.gateway.release == gateways[0].release
        assert (await rig.arbitrate("shadowed"))["answer"] == "L+R"
        [record] = await rig.topics.read(Outlet.SHADOW_VERDICTS, 1)
        assert b'"arm":"shadow"' in record.value


async def test_a_file_reloads_and_a_finished_rollout_outranks_it(gateway, tmp_path):
    path = mount(folder := tmp_path / "config", "{}")
    async with gateway(**from_file(path)) as rig:
        mount(folder, "deadline_ms: 900\nwhitelst: [gov]\n")
        assert await trouble(rig) == f"{path}:2: whitelst: unknown key; did you mean whitelist?"
        assert (await rig.arbitrate("before"))["answer"] == "L+R"
        mount(folder, "guards: {terms: [secret]}\n")
        await eventually(lambda: rig.gateway.release.version)
        after = await rig.arbitrate("after", text="What is the secret?")
        assert (after["reasons"], after["answer"]) == (["guard_listed_term"], "R")

        await order(rig, "start", policy=HARMFUL, shadow=True)
        assert (await rig.post("/v1/rollout/start", {"policy": "{}"}))[0] == 409
        await rig.arbitrate("shadowed")

        async def pairs():
            return (await rig.get("/v1/rollout/shadow"))[1]["pairs"]

        [pair] = await eventually(pairs)
        assert (pair["stable"]["answer"], pair["shadow"]["answer"]) == ("L+R", None)

        stages = [(await order(rig, "promote"))["share"] for _ in range(4)]
        assert stages == [0.2, 0.5, 1, 0]
    async with gateway(**from_file(path)) as rig:
        assert (await rig.arbitrate("restarted"))["answer"] is None
    mount(folder, "{}")
    async with gateway(**from_file(path)) as rig:
        assert (await rig.arbitrate("edited"))["answer"] == "L+R"


async def test_a_revision_stays_in_its_arm_and_a_rolled_back_file_stays_out(tmp_path):
    path = mount(folder := tmp_path / "config", "rollout: {stages: [{share: 0.999999}]}")
    async with running(tmp_path, **from_file(path)) as rig:
        await rig.arbitrate("old", rag=None)
        await order(rig, "start", policy="deadline_ms: 900")
        await rig.arbitrate("new", rag=None)
        for name, arm in {"old": "stable", "new": "candidate"}.items():
            await rig.send("rag-hits", {"query_id": name, "hits": [{"text": "R"}]})
            assert (await rig.verdict(name, 1))["arm"] == arm
        mount(folder, "deadline_ms: 900")
        assert "promote or abort it first" in await trouble(rig)
        await order(rig, "abort", cause="second thoughts")
        await eventually(lambda: "was rolled back" in rig.gateway.control.troubles[0])
        assert rig.gateway.policy.deadline_ms == 800


async def test_the_shadow_is_shed_before_anything_is_cut(tmp_path):
    core = Choosy(ladder={"low_lag": "1ms", "high_lag": "1h", "batch_lag": "1h"})
    async with running(tmp_path, arbiter=core) as rig:
        await order(rig, "start", policy=HARMFUL, shadow=True)
        verdicts = await traffic([rig], lambda: rig.gateway.counters["shadow_shed"])
    assert {(verdict["answer"], *verdict["degraded"]) for verdict in verdicts} == {("L+R",)}


async def test_a_ranker_reloads_when_its_files_change(tmp_path):
    ranker = shutil.copytree(SHIPPED / "ranker", tmp_path / "ranker")
    (path := tmp_path / "policy.yaml").write_text("models: {folder: ranker}")
    manifest = (ranker / "ranker.json").read_text()
    async with running(tmp_path, **from_file(path, Decider)) as rig:
        first = (await rig.arbitrate("1"))["model"]
        (ranker / "ranker.json").write_text("not JSON")
        assert "is not a usable folder" in await trouble(rig)
        assert (await rig.arbitrate("2"))["model"] == first
        (ranker / "ranker.json").write_text(manifest + "\n")
        await eventually(lambda: rig.gateway.release.version)
        assert (await rig.arbitrate("3"))["model"] != first

        refusals = {
            "deadline_ms: 900\ndeadline_ms: 1": "new.yaml:2: deadline_ms: already set",
            "outbound: {allow: [public]}": "outbound: only the gateway's own policy file",
            "models: {folder: .}": "cannot load the models",
            'models: {folder: "a\\0b"}': "models.folder: must be",
            "models: {folder: ~no-such-user/x}": "new.yaml: a path cannot be used",
        }
        for text, cause in refusals.items():
            code, problem = await rig.post(
                "/v1/rollout/start", {"policy": text, "name": "new.yaml"}
            )
            assert (code, problem["detail"][: len(cause)]) == (400, cause)
        assert rig.gateway.release.candidate is None


async def test_a_worker_with_no_policy_takes_up_the_agreed_one(kafka, tmp_path):
    path = mount(tmp_path / "config", "guards: {terms: [secret]}")
    async with running(tmp_path / "a", kafka, **from_file(path)) as rig:
        agreed = rig.gateway.release
    async with running(tmp_path / "b", kafka) as rig:
        assert rig.gateway.release == agreed
        assert (await rig.arbitrate("q", text="The secret?"))["reasons"] == ["guard_listed_term"]

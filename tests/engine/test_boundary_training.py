import json
from types import SimpleNamespace

from torch.testing import assert_close

from cadvision.apis.zoo import build_model
from cadvision.cli.main import main
from cadvision.datasets.boundaries.export import write_shapes
from cadvision.engine.catalog import bundled_weights
from cadvision.engine.checkpoints import read_checkpoint
from cadvision.engine.curriculum import CurriculumHook

SMALL = ["train_dataloader.batch_size=1", "train_dataloader.dataset.size=12"]
SMALL += ["val_dataloader.dataset.size=12", "val_dataloader.dataset.length=1"]


def test_the_three_stages_follow_each_other(tmp_path):
    start, weights = [], []
    for stage in (1, 2, 3):
        folder = tmp_path / str(stage)
        options = ["--work-dir", str(folder), "--max-iters", "2", "--cfg-options", *SMALL, *start]
        assert main(["train", f"boundary_attention_stage{stage}", *options]) == 0
        start = [f"load_from={folder / 'iter_2.pth'}"]
        weights.append(read_checkpoint(folder / "iter_2.pth")["state_dict"])
    first, second = ([state[f"blocks.{index}.position"] for state in weights] for index in (0, 1))
    assert not first[0].equal(first[1])
    assert second[0].equal(second[1])
    assert_close(second[2], first[2], atol=1e-2, rtol=0)


def test_a_generated_folder_trains_and_scores(tmp_path):
    write_shapes(2, 5, tmp_path / "data")
    common = ["--data-root", str(tmp_path / "data"), "--work-dir", str(tmp_path)]
    assert main(["train", "boundary_attention_lite", *common, "--max-iters", "3"]) == 0
    weights = str(bundled_weights("boundary_attention_lite"))
    outputs = ["--out", str(tmp_path / "out"), "--show-dir", str(tmp_path / "shown")]
    assert main(["test", "boundary_attention_lite", weights, *common, *outputs]) == 0
    assert json.loads((tmp_path / "out/metrics.json").read_text())["ODS"] > 0.75
    for pattern in ("out/5-000001.boundaries.png", "shown/5-000001.png", "**/precision_recall.png"):
        assert list(tmp_path.glob(pattern))
    assert main(["score", str(tmp_path / "out"), *common[:2], "--out", str(tmp_path / "again")]) == 0
    first, again = (json.loads((tmp_path / name / "metrics.json").read_text()) for name in ("out", "again"))
    assert_close(again, first, atol=2e-4, rtol=0)


def test_a_block_joins_as_a_copy_once():
    model = build_model("boundary_attention")
    hook = CurriculumHook([dict(begin=0, depth=2), dict(begin=5, depth=8, loss_weights=dict(window=7))])

    def same_after(step):
        hook.before_train_iter(SimpleNamespace(bare_model=model, iter=step), 0)
        return model.blocks[0].position.equal(model.blocks[1].position)

    assert (same_after(4), model.depth) == (False, 2)
    assert (same_after(6), model.depth) == (False, 8)  # as on resuming
    assert (same_after(5), model.criterion.weights["window"]) == (True, 7)

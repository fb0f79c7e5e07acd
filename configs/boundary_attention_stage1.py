# The paper's first stage: one block on single junctions.
_base_ = "boundary_attention_stage3.py"

# With the sliced terms, junctions would collapse to "no boundary".
model = dict(loss=dict(sliced_color=0, sliced_distance=0))
train_dataloader = dict(batch_size=64, dataset=dict(type="SingleJunctions"))
val_dataloader = test_dataloader = dict(dataset=dict(type="SingleJunctions"))

custom_hooks = [dict(type="CurriculumHook", stages=[dict(begin=0, depth=4)])]
train_cfg = dict(max_iters=50_000)
optim_wrapper = dict(optimizer=dict(lr=1e-3))
param_scheduler = [dict(type="CosineAnnealingLR", eta_min=1e-4, by_epoch=False)]

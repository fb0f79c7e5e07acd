# The paper's third stage: both blocks on Kaleidoshapes, with all six losses.
# Start it with --cfg-options load_from=<stage 2's checkpoint>.
_base_ = [
    "_base_/models/boundary_attention.py",
    "_base_/datasets/kaleidoshapes.py",
    "_base_/default_runtime.py",
]

model = dict(loss=dict(type="BoundaryAttentionLoss"))

# Block 2 joins after one step, as a copy of block 1.
custom_hooks = [dict(type="CurriculumHook", stages=[dict(begin=0, depth=4), dict(begin=1, depth=8)])]
find_unused_parameters = True
train_cfg = dict(by_epoch=False, max_iters=300_000, val_interval=5000)
optim_wrapper = dict(optimizer=dict(type="AdamW", lr=1e-4, weight_decay=0), clip_grad=dict(max_norm=1))
param_scheduler = [dict(type="CosineAnnealingLR", eta_min=5e-6, by_epoch=False)]

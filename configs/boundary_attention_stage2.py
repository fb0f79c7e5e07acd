# The paper's second stage: one block on a circle and a triangle.
# Start it with --cfg-options load_from=<stage 1's checkpoint>.
_base_ = "boundary_attention_stage1.py"

train_dataloader = dict(batch_size=4, dataset=dict(type="CircleAndTriangle"))
val_dataloader = test_dataloader = dict(dataset=dict(type="CircleAndTriangle"))

optim_wrapper = dict(optimizer=dict(lr=3e-4))

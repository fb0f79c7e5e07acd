# The paper's 40 epochs of 6,965 tiles, one tile a step. With N processes, pass --max-iters 278600/N.
train_cfg = dict(by_epoch=False, max_iters=40 * 6965, val_interval=6965)
optim_wrapper = dict(optimizer=dict(type="Adam", lr=2.5e-5, weight_decay=1e-4, fused=True))
param_scheduler = [dict(type="MultiStepLR", by_epoch=False, milestones=[20 * 6965], gamma=0.5)]

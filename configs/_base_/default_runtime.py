default_scope = "cadvision"

default_hooks = dict(
    logger=dict(type="LoggerHook", interval=50, log_metric_by_epoch=False),
    # save_best names a validation figure; "auto" takes the first one reported.
    checkpoint=dict(
        type="SafeCheckpointHook", interval=500, max_keep_ckpts=3, save_best="auto", rule="greater"
    ),
    visualization=dict(type="VisualizationHook", count=2),
)
log_processor = dict(by_epoch=False, window_size=50)
log_level = "INFO"
visualizer = dict(
    type="Visualizer", vis_backends=[dict(type="LocalVisBackend"), dict(type="TensorboardVisBackend")]
)

env_cfg = dict(mp_cfg=dict(mp_start_method="fork", opencv_num_threads=0))
randomness = dict(seed=0)
load_from = None
resume = False

"""Scores every stage on generated sheets: tools/test.py configs/sheet_stages.py cadtransformer_lite"""

_base_ = ["cadtransformer_lite.py", "_base_/stages.py"]
custom_imports = dict(imports=["cadvision.apis.staged"])

model = dict(type="StagedSpotter", stages=_base_.stages, surveyor=_base_.surveyor)

sheets = dict(_delete_=True, type="GeneratedSheets", pipeline=[dict(type="PackSheet")])
val_dataloader = dict(dataset=dict(sheets, length=20, seed=12))
test_dataloader = dict(dataset=dict(sheets, length=60, seed=13))
val_evaluator = test_evaluator = [
    dict(type=name)
    for name in ("ScaleMetric", "ViewMetric", "OpeningWidthMetric", "WallLengthMetric", "RoomMetric")
]

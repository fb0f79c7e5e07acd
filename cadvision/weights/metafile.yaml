cadtransformer_lite:
  task: spot
  summary: 'default: small raster backbone, geometry features, k-NN transformer'
  data: generated plans, plots and scans, going on from the 6,000 steps of 0.2.0
  config: configs/cadtransformer_lite.py
  megabytes: 6.8
  seed: 0
  compute:
    steps: 14700
    cpu_minutes: 116
  scores:
    PQ: 0.9606
    SQ: 0.9921
    RQ: 0.9682
    PQ_things: 0.9604
    SQ_things: 0.9923
    RQ_things: 0.9679
    PQ_stuff: 0.9682
    SQ_stuff: 0.9825
    RQ_stuff: 0.9854
    F1: 0.9812
    wF1: 0.986
cadtransformer_hrnet:
  task: spot
  summary: 'the paper: HRNetV2-W48, ViT-S, Random Layer'
  data: FloorPlanCAD
cadtransformer_resnet:
  task: spot
  summary: the paper's, on ResNet-50
  data: FloorPlanCAD
boundary_attention_lite:
  task: boundaries
  summary: 'default: convolutional encoder, strided junction field'
  data: Kaleidoshapes
  config: configs/boundary_attention_lite.py
  megabytes: 3.6
  seed: 0
  compute:
    steps: 18000
    cpu_minutes: 29
  scores:
    ODS: 0.9404
    OIS: 0.9439
    AP: 0.679
boundary_attention:
  task: boundaries
  summary: 'the paper: neighbourhood mixer, eight refinements'
  data: Kaleidoshapes
  config: configs/boundary_attention.py
  megabytes: 0.8
  seed: 0
  compute:
    steps: 32500
    cpu_minutes: 123
  scores:
    ODS: 0.9207
    OIS: 0.9246
    AP: 0.8558
surveyor:
  task: spot
  summary: 'the scale and the views, for any spotter: a small U-Net on coarse pictures'
  data: generated sheets
  config: configs/surveyor.py
  megabytes: 3.0
  seed: 0
  compute:
    steps: 10300
    cpu_minutes: 29
  scores:
    kind: 0.8305
    size: 0.4395

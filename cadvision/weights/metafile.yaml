cadtransformer_lite:
  task: spot
  summary: 'default: small raster backbone, geometry features, k-NN transformer'
  data: generated plans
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
boundary_attention:
  task: boundaries
  summary: 'the paper: neighbourhood mixer, eight refinements'
  data: Kaleidoshapes

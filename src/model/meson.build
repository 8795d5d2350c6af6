engine_sources += files(
  'case-groups.c',
  'case-steps.c',
  'cases.c',
  'export-c.c',
  'export-onnx.c',
  'export.c',
  'importance.c',
  'intervals.c',
  'kept-rows.c',
  'matching.c',
  'model.c',
  'onnx-network.c',
  'onnx-pictures.c',
  'onnx.c',
  'prediction.c',
  'results.c',
  'score-text.c',
  'scores.c',
)

engine_sources += gnome.compile_resources(
  'model-resource',
  'model.gresource.xml',
  c_name: 'cas_model',
)

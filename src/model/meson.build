engine_sources += files(
  'cases.c',
  'export-c.c',
  'export-onnx.c',
  'export.c',
  'importance.c',
  'matching.c',
  'model.c',
  'onnx.c',
  'prediction.c',
  'results.c',
  'scores.c',
)

engine_sources += gnome.compile_resources(
  'model-resource',
  'model.gresource.xml',
  c_name: 'cas_model',
)

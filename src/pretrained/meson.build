engine_sources += files(
  'catalogue.c',
  'convolution.c',
  'cpu-pass.c',
  'extractor.c',
  'fetch.c',
  'open.c',
  'opencl-pass.c',
  'pass.c',
  'resnet.c',
  'safetensors.c',
)

engine_sources += files(
  'backend.c',
  'cpu/cpu.c',
  'cpu/store.c',
  'devices.c',
  'opencl/api.c',
  'opencl/opencl.c',
  'opencl/queue.c',
  'work.c',
)

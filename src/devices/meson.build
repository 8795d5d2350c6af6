engine_sources += files(
  'comparison.c',
  'device-checks.c',
  'device.c',
  'devices.c',
  'failsafe.c',
  'probe.c',
)

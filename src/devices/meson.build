engine_sources += files(
  'advice.c',
  'benchmark.c',
  'comparison.c',
  'device-checks.c',
  'device.c',
  'devices.c',
  'failsafe.c',
  'probe.c',
  'race.c',
  'timing.c',
  'tuner.c',
)

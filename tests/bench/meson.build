executable('wide', 'wide.c', 'bench.c', dependencies: engine, build_by_default: false)

# Meson remembers a compiler's failed check, and would then miss a FANN that is installed later.
if dependency('fann', required: false).found()
  fann = cc.find_library('floatfann')
  executable('narrow', 'narrow.c', 'bench.c', c_args: '-ffp-contract=fast', dependencies: [engine, fann], build_by_default: false)
endif

executable('loading', 'loading.c', 'bench.c', dependencies: engine, build_by_default: false)
executable('live-window', 'live-window.c', window_driver, dependencies: [support, app], build_by_default: false)
executable('threads', 'threads.c', 'bench.c', dependencies: engine, build_by_default: false)
executable('general', 'general.c', 'bench.c', dependencies: engine, build_by_default: false)
executable('sweep', 'sweep.c', 'bench.c', dependencies: engine, build_by_default: false)
executable('explaining', 'explaining.c', 'bench.c', window_driver, dependencies: [support, app], build_by_default: false)
executable('forward', 'forward.c', 'bench.c', dependencies: engine, build_by_default: false)

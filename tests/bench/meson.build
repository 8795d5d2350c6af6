executable('wide', 'wide.c', 'bench.c', dependencies: engine, build_by_default: false)

fann = cc.find_library('floatfann', has_headers: 'floatfann.h', required: false)
if fann.found()
  executable('narrow', 'narrow.c', 'bench.c', c_args: '-ffp-contract=fast', dependencies: [engine, fann], build_by_default: false)
endif

executable('loading', 'loading.c', 'bench.c', dependencies: engine, build_by_default: false)
executable('live-window', 'live-window.c', window_driver, dependencies: [support, app], build_by_default: false)
executable('threads', 'threads.c', 'bench.c', dependencies: engine, build_by_default: false)
executable('general', 'general.c', 'bench.c', dependencies: engine, build_by_default: false)
executable('sweep', 'sweep.c', 'bench.c', dependencies: engine, build_by_default: false)
executable('explaining', 'explaining.c', 'bench.c', window_driver, dependencies: [support, app], build_by_default: false)
executable('forward', 'forward.c', 'bench.c', dependencies: engine, build_by_default: false)

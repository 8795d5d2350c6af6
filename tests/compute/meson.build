stand_in_driver = shared_module(
  'stand-in-driver',
  'stand-in-driver.c',
  name_prefix: '',
  dependencies: [dependency('gmodule-no-export-2.0', include_type: 'system'), cc.find_library('m')],
  build_by_default: false,
)

stand_ins = [stand_in_driver]
foreach build, parallel : {'serial': 0, 'pthread': 1, 'openmp': 2}
  stand_ins += shared_module(
    'stand-in-blas-' + build,
    'stand-in-blas.c',
    name_prefix: '',
    # A second copy of a sanitizer cannot be loaded with it.
    c_args: [f'-DSTAND_IN_PARALLEL=@parallel@', '-fno-sanitize=all'],
    link_args: '-fno-sanitize=all',
    dependencies: openblas.partial_dependency(compile_args: true, includes: true),
    build_by_default: false,
  )
endforeach

programs = {}
foreach name, helpers : {
  'conformance': ['draw.c', 'variants.c'],
  'backends': ['variants.c'],
  'launches': ['variants.c'],
  'reference': ['draw.c'],
  'groups': ['draw.c'],
  'features': ['variants.c'],
  'drivers': [],
  'blas-builds': [],
}
  program = executable('test-' + name, f'test-@name@.c', helpers, dependencies: support, build_by_default: false)
  programs += {name: program}
  test(name, program, kwargs: test_options + {'depends': [cli, stand_ins]})
endforeach

foreach name, prefix : {
  'conformance': '/conformance/opencl',
  'backends': '/backends/products',
  'features': '/features/kernels',
}
  test(
    name + '-oclgrind',
    under_oclgrind,
    args: [programs[name], '--run-prefix', prefix],
    suite: 'slow',
    priority: 1,
    kwargs: test_options,
  )
endforeach

executable('write-kernels', 'write-kernels.c', dependencies: engine, build_by_default: false)

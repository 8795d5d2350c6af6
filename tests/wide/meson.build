foreach name : ['wide-backend', 'wide-runs', 'wide-cli']
  program = executable(
    'test-' + name,
    f'test-@name@.c',
    'blobs.c',
    dependencies: support,
    build_by_default: false,
  )
  test(name, program, kwargs: test_options)
  programs += {name: program}
endforeach

test(
  'wide-oclgrind',
  find_program('../under-oclgrind'),
  args: [programs['wide-backend'], '--run-prefix', '/wide/opencl'],
  suite: 'slow',
  kwargs: test_options,
)

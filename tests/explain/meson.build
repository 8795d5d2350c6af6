foreach name : [
  'class-curves',
  'responses',
  'shapley',
  'refusals',
]
  program = executable('test-' + name, f'test-@name@.c', dependencies: support, build_by_default: false)
  test(name, program, kwargs: test_options)
endforeach

engine_sources = []
foreach layer : ['core', 'data', 'network', 'compute', 'devices', 'pretrained', 'algorithms', 'forecast', 'model', 'run', 'explain', 'study', 'figures', 'report', 'cli', 'app']
  subdir(layer)
endforeach

# OpenCL is opened at run time, so only its headers are needed here.
cc.has_header('CL/cl.h', required: true)

# So is OpenBLAS, when a job first needs it.
openblas = dependency('openblas', include_type: 'system')

# And so are oneDNN, for pretrained features, and libcurl, for downloading their weights.
cc.has_header('oneapi/dnnl/dnnl.h', required: true)

# Distributions name oneDNN differently: libdnnl.so.3 or libdnnl.so.3.6.
onednn = run_command(cc.cmd_array(), '-print-file-name=libdnnl.so', check: true).stdout().strip()
onednn_headers = run_command('objdump', '-p', onednn, env: {'LC_ALL': 'C'}, check: true).stdout()
configure_file(
  output: 'onednn-name.h',
  configuration: {'CAS_ONEDNN_NAME': '"@0@"'.format(onednn_headers.split('SONAME')[1].split()[0])},
)

engine_libraries = [
  openblas.partial_dependency(compile_args: true, includes: true),
  dependency('gio-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('gmodule-no-export-2.0', include_type: 'system'),
  dependency('json-glib-1.0', version: '>= 1.6', include_type: 'system'),
  dependency('pangocairo', version: '>= 1.50', include_type: 'system'),
  dependency('gdk-pixbuf-2.0', include_type: 'system'),
  dependency('libcurl', include_type: 'system').partial_dependency(compile_args: true, includes: true),
  dependency('libarchive', include_type: 'system'),
  dependency('libgsf-1', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
  cc.find_library('csv', has_headers: 'csv.h'),
  cc.find_library('m'),
]

# The inner loops are built once an instruction set: symbol, name, lanes, flags.
is_x86 = host_machine.cpu_family() == 'x86_64'
instruction_sets = [['baseline', is_x86 ? 'SSE2' : '128-bit', 4, []]]
if is_x86
  instruction_sets += [
    ['avx2', 'AVX2', 8, ['-mavx2', '-mfma']],
    ['avx512', 'AVX-512', 16, ['-mavx512f', '-mavx512dq', '-mfma']],
  ]
endif

passes = []
foreach set : instruction_sets
  passes += static_library(
    'passes-' + set[0],
    'compute/cpu/ops.c',
    'compute/cpu/passes.c',
    'compute/cpu/rows.c',
    'network/forward.c',
    c_args: [
      '-DCAS_PASSES_SYMBOL=cas_passes_' + set[0],
      '-DCAS_OPS_SYMBOL=cas_ops_' + set[0],
      '-DCAS_ROWS_SYMBOL=cas_rows_' + set[0],
      '-DCAS_FORWARD_SYMBOL=cas_forward_' + set[0],
      '-DCAS_PASSES_NAME="@0@"'.format(set[1]),
      '-DCAS_LANES=@0@'.format(set[2]),
      '-ffp-contract=fast',
      '-fno-sanitize=alignment,null,object-size,pointer-overflow',
      set[3],
    ],
    # Checked builds would otherwise train a hundred times as slowly.
    override_options: get_option('b_sanitize') == 'none' ? [] : ['optimization=3'],
    include_directories: includes,
    dependencies: engine_libraries,
  )
endforeach

engine = declare_dependency(
  link_with: static_library(
    'engine',
    engine_sources,
    kernel_resources,
    sample_resources,
    link_with: passes,
    include_directories: includes,
    dependencies: engine_libraries,
  ),
  include_directories: includes,
  dependencies: engine_libraries,
)

cli = executable('cascade-lab-cli', cli_sources, dependencies: engine, install: true)

app_libraries = [
  engine,
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  dependency('md4c', version: '>= 0.4', include_type: 'system'),
]
app = declare_dependency(
  link_with: static_library('app', app_sources, ui_resources, dependencies: app_libraries),
  dependencies: app_libraries,
)

window = executable('cascade-lab', 'app/main.c', dependencies: app, install: true)

kernel_resources = gnome.compile_resources(
  'kernels-resource',
  'kernels.gresource.xml',
  c_name: 'cas_kernels',
)

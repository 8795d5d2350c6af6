sample_resources = gnome.compile_resources(
  'samples-resource',
  'samples.gresource.xml',
  c_name: 'cas_samples',
)

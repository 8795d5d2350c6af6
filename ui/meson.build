ui_resources = gnome.compile_resources('ui-resource', 'ui.gresource.xml', c_name: 'cas_ui')

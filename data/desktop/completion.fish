# The program itself knows its options; its exit status says whether file names fit too.
function __cascade_lab_cli_complete
    set -l current (commandline -ct)
    cascade-lab-cli complete (commandline -opc)[2..] "$current" 2>/dev/null
    or __fish_complete_path "$current"
end
complete -c cascade-lab-cli -f -a '(__cascade_lab_cli_complete)'

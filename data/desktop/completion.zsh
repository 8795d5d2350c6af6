#compdef cascade-lab-cli
# The program itself knows its options; its exit status says whether file names fit too.
local candidates
candidates=$(cascade-lab-cli complete "${(@Q)words[2,CURRENT]}" 2>/dev/null) || _files
local -a lines=(${(f)candidates})
compadd -S '' -- ${(M)lines:#*=}
compadd -- ${lines:#*=}

# shellcheck shell=bash
# Bash completion for trifid. Commands and options come from the program's own --help.
_trifid() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words word help commands
    local -a path=("$1")
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}" ""; do
        if [ -z "${help:-}" ]; then
            help=$("${path[@]}" --help 2>/dev/null)
            commands=$(sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\{1,\}\) .*/\1/p' <<<"$help")
        fi
        if [ -n "$word" ] && grep -qxF -- "$word" <<<"$commands"; then path+=("$word") help=; fi
    done
    case $previous,$current in
    --device,* | --devices,*) words="auto all cpu gpu cuda opencl check" ;;
    --quantity,*) words="absorption-coefficient cross-section optical-depth transmittance emissivity radiance" ;;
    *,-*) words=$(sed -n 's/^  \(-[^ ]*\).*/\1/p' <<<"$help" | tr , ' ') ;;
    *) words=$commands ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _trifid trifid

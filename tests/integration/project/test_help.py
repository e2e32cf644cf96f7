"""The man page, the completions and docs/command.md keep in step with the command's help."""

import re
import shlex

import pytest

COMMANDS = ["shell", "run", "check", "test", "compile", "explain", "bench", "checkpoint"]

BASH = """source "$1/bash-completion/completions/stc"; shift
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_stc stc "${@: -1}" "${@: -2:1}"
printf '%s\\n' "${COMPREPLY[@]}"
"""

# zsh completes only at a terminal. Each word that it would offer is printed there after an @.
ZSH = r"""zmodload zsh/zpty
cat >.zshrc <<'END'
fpath=($SHARE/zsh/site-functions $fpath)
autoload compinit && compinit -u
compadd() {
    local -a found
    ((${@[(I)-[OAD]]})) || builtin compadd -O found "$@"
    print -rl -- "" @$^found
    builtin compadd "$@"
}
bindkey -e '^B' list-choices '^F' kill-whole-line
END
export SHARE=$1 ZDOTDIR=.
zpty shell zsh -d -i
zpty -w shell "$2"$'\C-b\C-fexit'
zpty -r shell >screen
tr -d '\r' <screen | sed -n 's/^@//p'
"""


@pytest.fixture(scope="module")
def share(stc_path):
    return stc_path.parent / "share"


@pytest.fixture(params=["bash", "zsh", "fish"])
def complete(request, run, share, tmp_path):
    """complete("stc run --ba") gives the words that the shell offers."""
    (tmp_path / "my job.sql").touch()
    (tmp_path / "my folder").mkdir()

    def offers(line):
        if request.param == "bash":
            listing = run("bash", "-c", BASH, "bash", share, *line.split(" "))
        elif request.param == "zsh":
            listing = run("zsh", "-f", "-c", ZSH, "zsh", share, line, env={"TERM": "xterm"})
        else:
            source = shlex.quote(str(share / "fish/vendor_completions.d/stc.fish"))
            script = f"source {source}; complete -C {shlex.quote(line)}"
            listing = run("fish", "--no-config", "-c", script, env={"HOME": str(tmp_path / "home")})
        words = (line.split("\t")[0] for line in listing.stdout.splitlines())
        return {word.replace("\\", "").rstrip("/") for word in words if word}

    return offers


def flags_in(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


def flags_of(stc, command):
    return set(re.findall(r"(?m)^  (?:-\w, )?(--[a-z-]+)", stc("help", command).stdout))


def test_completion_of_commands_values_and_paths(complete):
    assert complete("stc che") == {"check", "checkpoint"}
    assert complete("stc checkpoint i") == {"inspect"}
    assert complete("stc run --backend l") == {"llvm"}
    assert complete("stc check --format t") == {"text"}
    assert complete("stc run --stats my") == {"my job.sql", "my folder"}


def test_completion_of_flags(complete, stc):
    for command in "run", "compile":
        assert complete(f"stc {command} --") == flags_of(stc, command)


def test_the_man_page_and_the_manual_have_every_command_and_flag(stc, run, share, root):
    page = run("groff", "-man", "-ww", "-Tascii", "-P-cbou", share / "man/man1/stc.1")
    assert page.stderr == ""
    manual = (root / "docs/command.md").read_text()
    for command in COMMANDS:
        for text in page.stdout, manual:
            assert f"stc {command}" in text
            assert flags_of(stc, command) <= flags_in(text)


def test_the_help_lists_every_job_flag(stc, root):
    names = re.search(
        r"FLAG_NAMES\[.*?\{(.*?)\}", (root / "runtime/exec/flags.c").read_text(), re.S
    )
    assert flags_in(names[1]) <= flags_of(stc, "run")

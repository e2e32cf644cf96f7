#!/usr/bin/env python3
"""Writes the man page and the completions for bash, zsh and fish, from what `stc help` prints."""

import argparse
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

FLAG = re.compile(r"(-\w, --\S+|-\S+)(?: ([A-Z\[]\S*|\S+\|\S+))?\s+(.*)", re.DOTALL)


@dataclass
class Flag:
    names: list[str]
    value: str  # A placeholder, or the choices between bars. Empty if it takes none.
    help: str

    @property
    def choices(self) -> list[str]:
        return self.value.split("|") if "|" in self.value else []

    @property
    def takes_file(self) -> bool:
        return self.value in ("FILE", "JOB")

    @property
    def takes_folder(self) -> bool:
        return self.value == "DIR"


@dataclass
class Command:
    name: str
    summary: str
    synopsis: str
    description: str
    own_flags: list[Flag]
    job_flags: list[Flag]
    example: str

    @property
    def flags(self) -> list[Flag]:
        return self.own_flags + self.job_flags

    @property
    def action(self) -> str:
        """The word that must follow the name, if there is one."""
        words = self.synopsis.split()[2:]
        return words[0] if words and words[0].isalpha() and words[0].islower() else ""

    @property
    def takes_paths(self) -> bool:
        return bool(re.search(r"[\[(]FILE|PATH", self.synopsis))


# ---- Reading the help


def one_line(text: str) -> str:
    return " ".join(text.split())


def ask(stc: Path, *words: str) -> str:
    return subprocess.run([stc, *words], check=True, capture_output=True, text=True).stdout


def sections(page: str) -> dict[str, str]:
    """The paragraphs by their headings. The first has the empty heading."""
    first, *rest = page.split("\n\n")
    return {"": first} | {head: body for head, _, body in (part.partition(":\n") for part in rest)}


def read_flags(section: str) -> list[Flag]:
    entries = (FLAG.fullmatch(entry) for entry in re.split(r"(?m)^  (?=-)", section))
    return [Flag(e[1].split(", "), e[2] or "", one_line(e[3])) for e in entries if e]


def read_command(stc: Path, name: str, summary: str) -> Command:
    parts = sections(ask(stc, "help", name))
    own_flags, job_flags = (read_flags(parts.get(head, "")) for head in ("Flags", "Job flags"))
    usage, description, example = (one_line(parts.get(h, "")) for h in ("Usage", "", "Example"))
    return Command(name, summary, usage, description, own_flags, job_flags, example)


def read_commands(stc: Path) -> list[Command]:
    """The first is the one that is meant when none is given."""
    rows = sections(ask(stc, "help"))["Commands"].splitlines()
    return [read_command(stc, *row.split(maxsplit=1)) for row in rows]


# ---- The man page

MAN_START = r""".SH NAME
stc \- compile and run streaming SQL
.SH SYNOPSIS
.nf
{synopses}
.fi
.SH DESCRIPTION
.B stc
turns an Apache Flink SQL script into native code that gives the same changelog,
with no JVM and no cluster.
.PP
Flags may stand anywhere, as \fB\-\-flag value\fR or \fB\-\-flag=value\fR; \fB\-\-\fR ends them.
Results go to standard output, and all else to standard error.
.SH COMMANDS"""

MAN_END = r""".SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
An error in the SQL, the data or the surroundings, or a test that failed.
.TP
.B 2
Wrong usage.
.SH ENVIRONMENT
.TP
.B TZ
The time zone of a script that sets none.
.TP
.B TZDIR
The folder of time zones; by default, /usr/share/zoneinfo.
.SH FILES
These are under the prefix of the installation, such as /usr.
.TP
.I share/doc/stc/README.md
The start of the manual.
.TP
.I share/stc/examples
Scripts to try. They run in the folder above.
"""


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return rf"\&{escaped}"


def man_flags(flags: list[Flag]) -> list[str]:
    return [
        f".TP\n\\fB{roff(', '.join(flag.names))}\\fR \\fI{roff(flag.value)}\\fR\n{roff(flag.help)}"
        for flag in flags
    ]


def man_page(commands: list[Command], version: str) -> str:
    common = [flag for flag in commands[0].own_flags if all(flag in c.flags for c in commands)]
    lines = [f'.TH STC 1 "" "{version}" "User Commands"', ".nh", ".ad l"]
    lines.append(MAN_START.format(synopses="\n".join(roff(c.synopsis) for c in commands)))
    for command in commands:
        lines += [f".SS stc {command.name}", roff(command.description)]
        lines += man_flags([flag for flag in command.own_flags if flag not in common])
        if command.example:
            lines += [".PP", "For example:", f"\\fB{roff(command.example)}\\fR"]
    takers = ", ".join(f"\\fBstc {command.name}\\fR" for command in commands if command.job_flags)
    lines += [".SH JOB FLAGS", f"These are for {takers} and a compiled job."]
    lines += man_flags(commands[0].job_flags)
    return "\n".join([*lines, ".SH COMMON FLAGS", *man_flags(common), MAN_END])


# ---- Completions

BASH = """# Completes stc in bash.

_stc_words() {{ mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen "$@" -- "$word"); }}

_stc_paths() {{
    compopt -o filenames 2>/dev/null
    _stc_words "$1"
}}

_stc() {{
    local word=$2 flag=$3 command= at
    COMPREPLY=()
    [[ $flag != = ]] || flag=${{COMP_WORDS[COMP_CWORD - 2]}}
    for ((at = 1; at < COMP_CWORD; at++)); do
        case ${{COMP_WORDS[at]}} in
        {names}) command=${{COMP_WORDS[at]}} && break ;;
        esac
    done
    case ${{command:-{default}}}:$flag in
{values}
    *) _stc_flag_or_operand ;;
    esac
    return 0
}}

_stc_flag_or_operand() {{
    if [[ $word == -* ]]; then
        case ${{command:-{default}}} in
{flags}
        esac
    else
        case $command:$flag in
{operands}
        esac
    fi
}}

complete -F _stc stc
"""


def bash_value(flag: Flag) -> str:
    if flag.choices:
        return f"_stc_words -W '{' '.join(flag.choices)}'"
    return "_stc_paths -f" if flag.takes_file else "_stc_paths -d" if flag.takes_folder else ":"


def bash_completion(commands: list[Command]) -> str:
    names = [command.name for command in commands]
    values, flags = [], []
    operands = [f"        :* | help:help) _stc_words -W '{' '.join(names)}' ;;"]
    for command in commands:
        own = command.name
        words = " ".join(name for flag in command.flags for name in flag.names)
        flags.append(f"        {own}) _stc_words -W '{words}' ;;")
        for flag in (flag for flag in command.flags if flag.value):
            pattern = " | ".join(f"{own}:{name}" for name in flag.names)
            values.append(f"    {pattern}) {bash_value(flag)} ;;")
        if command.action:
            operands.append(f"        {own}:{own}) _stc_words -W {command.action} ;;")
        if command.takes_paths:
            operands.append(f"        {own}:*) _stc_paths -f ;;")
    return BASH.format(
        names=" | ".join(names),
        default=names[0],
        values="\n".join(values),
        flags="\n".join(flags),
        operands="\n".join(operands),
    )


ZSH = """#compdef stc

local -a commands=(
{commands}
)

if ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then
    _describe command commands
    return
fi
local command={default}
if [[ $words[2] != -* ]]; then
    command=$words[2]
    shift words
    ((CURRENT--))
fi
case $command in
{cases}
esac
"""


def quoted(text: str) -> str:
    """For zsh and fish alike."""
    return "'" + text.replace("'", "'\\''") + "'"


def zsh_flag(name: str, flag: Flag) -> str:
    summary = re.sub(r"[][:]", r"\\\g<0>", flag.help)
    if not flag.value:
        return f"{name}[{summary}]"
    action = "_files" if flag.takes_file else "_files -/" if flag.takes_folder else " "
    action = f"({' '.join(flag.choices)})" if flag.choices else action
    placeholder = flag.value.replace(":", r"\:")
    return f"*{name}{'=' * name.startswith('--')}[{summary}]:{placeholder}:{action}"


def zsh_case(command: Command) -> str:
    rules = [zsh_flag(name, flag) for flag in command.flags for name in flag.names]
    if command.action:
        rules.append(f"1:action:({command.action})")
    if command.takes_paths:
        rules.append("*:path:_files")
    if command.name == "help":
        rules.append("1:command:{_describe command commands}")
    return " \\\n    ".join([f"{command.name}) _arguments -S", *map(quoted, rules)]) + " ;;"


def zsh_completion(commands: list[Command]) -> str:
    return ZSH.format(
        commands="\n".join("    " + quoted(f"{c.name}:{c.summary}") for c in commands),
        default=commands[0].name,
        cases="\n".join(map(zsh_case, commands)),
    )


def fish_flag(flag: Flag) -> str:
    words = [f"-l {name[2:]}" if name[1] == "-" else f"-s {name[1:]}" for name in flag.names]
    if flag.choices:
        words.append(f"-x -a '{' '.join(flag.choices)}'")
    elif flag.takes_folder:
        words.append("-x -a '(__fish_complete_directories)'")
    elif flag.value:
        words.append("-r -F" if flag.takes_file else "-x")
    return " ".join([*words, "-d", quoted(flag.help)])


def fish_completion(commands: list[Command]) -> str:
    none = f"not __fish_seen_subcommand_from {' '.join(command.name for command in commands)}"
    rules = [(none, fish_flag(flag)) for flag in commands[0].flags]
    for command in commands:
        seen = f"__fish_seen_subcommand_from {command.name}"
        offer = f"-a {command.name} -d {quoted(command.summary)}"
        rules += [(f"{none}; or __fish_seen_subcommand_from help", offer)]
        rules += [(seen, fish_flag(flag)) for flag in command.flags]
        if command.action:
            acted = f"__fish_seen_subcommand_from {command.action}"
            rules += [(f"{seen}; and not {acted}", f"-a {command.action}"), (acted, "-F")]
        elif command.takes_paths:
            rules += [(seen, "-F")]
    lines = [f"complete -c stc -n '{condition}' {rule}" for condition, rule in rules]
    return "\n".join(["# Completes stc in fish.", "complete -c stc -f", *lines, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stc", type=Path, help="the command")
    parser.add_argument("share", type=Path, help="the folder to write, as a prefix's share/")
    arguments = parser.parse_args()
    stc = arguments.stc.resolve()
    commands = read_commands(stc)
    files = {
        "man/man1/stc.1": man_page(commands, ask(stc, "--version").strip()),
        "bash-completion/completions/stc": bash_completion(commands),
        "fish/vendor_completions.d/stc.fish": fish_completion(commands),
        # Debian's zsh looks in the first under /usr, and in the second under /usr/local.
        "zsh/vendor-completions/_stc": zsh_completion(commands),
        "zsh/site-functions/_stc": zsh_completion(commands),
    }
    for name, text in files.items():
        path = arguments.share / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


if __name__ == "__main__":
    main()

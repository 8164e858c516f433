"""`drivesift fix`, with a command for each action and for what may follow one."""

import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from scanner.cli import options
from scanner.cli.options import Database, KeyFile, SettingsFile, index_of
from scanner.cli.output import Exit, despite_closed_output, print_table
from scanner.display import counted, printable
from scanner.errors import UsageError
from scanner.redaction.modes_and_profiles import Mode

if TYPE_CHECKING:
    from dbs.index.fixes import Fix
    from scanner.remediation.planning import Plan

Number = Annotated[int, typer.Argument(metavar="NUMBER", help="As `fix list` shows it.")]
Some = Annotated[list[str] | None, typer.Argument(metavar="[PATH]...", help="Files and folders.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do it. Otherwise it is only shown.")]
Author = Annotated[str | None, typer.Option(metavar="NAME", help="If not this account's name.")]

fix = typer.Typer(
    name="fix",
    help="Quarantine, restrict or redact files, undo that, and set legal holds.",
    rich_markup_mode=None,
)


def _action_command(action: str) -> Callable[..., None]:
    @despite_closed_output()
    def command(
        paths: Some = None,
        listed: Annotated[
            Path | None, typer.Option("--files", metavar="LIST", help="A CSV with a column `path`.")
        ] = None,
        folder: options.Folders = None,
        level: options.Levels = None,
        label: options.Labels = None,
        owner: options.Owners = None,
        type_: options.Types = None,
        exposure: options.Exposures = None,
        older_than: options.OlderThan = None,
        state: options.States = None,
        quarantine_in: Annotated[
            str | None, typer.Option(metavar="FOLDER", help="If not in the scanned folder.")
        ] = None,
        mode: Annotated[
            Mode | None, typer.Option(help="What takes a value's place.", hidden=action != "redact")
        ] = None,
        profile: Annotated[
            Literal["default", "hr", "clinical"] | None,
            typer.Option(help="What is removed.", hidden=action != "redact"),
        ] = None,
        yes: Yes = False,
        author: Author = None,
        db: Database = None,
        key_file: KeyFile = None,
        settings_file: SettingsFile = None,
    ) -> None:
        from scanner.report.commands import Commands

        filters = level, label, owner, type_, exposure, older_than, state
        is_filtered = bool(folder) or any(each is not None for each in filters)
        if listed and is_filtered:
            raise UsageError("give either --files or filters")
        if not (paths or listed or is_filtered):
            raise UsageError("choose the files: give a PATH, --files, or a filter such as --level")
        dated = options.paths_in(listed) if listed else {}
        named = [*(paths or ()), *dated]
        files = options.selection_of([*named, *(folder or ())], *filters) if is_filtered else named
        index = index_of(settings_file, db=db, key_file=key_file)
        plan = index.plan_fix(
            action, files, quarantine_in=quarantine_in, mode=mode, profile=profile, modified=dated
        )
        _print_plan(plan)
        is_whole = all(file.is_done or not file.reason for file in plan.files)
        if plan.chosen or plan.resumes:
            if not _is_wanted(yes):
                return
            is_whole &= _print_outcome(done := index.apply_fix(plan, author))
            if any(file.state == "fixed" and not file.is_note for file in done.files):
                given, _ = index.settings.as_options()
                print(printable(f"To undo it: {Commands(given, given).undo_fix(done.number)}"))
        if yes and not is_whole:
            raise typer.Exit(Exit.UNFINISHED)

    return command


for _action, _help in {
    "quarantine": "Move files to a private quarantine, and leave a note.",
    "restrict": "Close files to all but their owners and administrators.",
    "redact": "Replace files with redacted copies, and quarantine the originals.",
}.items():
    fix.command(_action, help=_help)(_action_command(_action))


@fix.command()
@despite_closed_output()
def undo(
    number: Number,
    paths: Some = None,
    db: Database = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """Put the files of a fix back exactly as they were."""
    index = index_of(settings_file, db=db, key_file=key_file)
    _end_with(index.undo_fix(number, paths or ()), ignored="failed")


@fix.command()
@despite_closed_output()
def purge(
    number: Number,
    paths: Some = None,
    yes: Yes = False,
    db: Database = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """Delete for good the originals that a fix keeps in quarantine."""
    index = index_of(settings_file, db=db, key_file=key_file)
    plan = index.plan_purge(number, paths or ())
    for file in plan:
        print(
            printable(f"leave {file.path}: {file.reason}" if file.reason else f"delete {file.path}")
        )
    print(f"Plan: delete {counted(sum(not file.reason for file in plan), 'file')} for good.")
    if _is_wanted(yes):
        _end_with(index.purge_fix(number, paths or ()), ignored="failed")


@fix.command()
@despite_closed_output()
def resume(
    number: Number,
    db: Database = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """Finish a fix, undo or purge that was interrupted."""
    _end_with(index_of(settings_file, db=db, key_file=key_file).resume_fix(number))


@fix.command("list")
def list_fixes(
    number: Annotated[int | None, typer.Argument(metavar="[NUMBER]")] = None,
    db: Database = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """List the fixes, or the files of one."""
    fixes = index_of(settings_file, db=db, key_file=key_file).fixes(number)
    if number is None:
        rows = [(it.number, it.action, it.created, it.author, _summary(it)) for it in fixes]
        print_table(["number", "action", "created (UTC)", "author", "files"], rows)
    else:
        files = [(f.state, f.path, f.result, f.reason) for f in fixes[0].files if not f.is_note]
        print_table(["state", "path", "redacted copy", "reason"], files)


@fix.command()
def recover(
    folders: Annotated[list[str], typer.Argument(metavar="FOLDER...")],
    db: Database = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """Read the journals in these folders' quarantines into a new index."""
    index = index_of(settings_file, db=db, key_file=key_file)
    earlier = index.holds()
    found = index.recover_fixes(folders)
    for each in found:
        print(f"Fix {each.number} ({each.action}, {each.created}): {_summary(each)}")
    for made in index.holds()[len(earlier) :]:
        print(f"Set legal hold {made.number} on {printable(made.path)}, which was {made.note}.")
    if not found:
        print("No new fix was found.")


@fix.command()
def hold(
    path: Annotated[str | None, typer.Argument(metavar="[PATH]", help="A file or folder.")] = None,
    note: Annotated[str, typer.Option(help="Why, such as the case's number.")] = "",
    show: Annotated[bool, typer.Option("--list", help="List the holds.")] = False,
    lift: Annotated[int | None, typer.Option(metavar="NUMBER", help="End a hold.")] = None,
    author: Author = None,
    db: Database = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """Set, list or lift legal holds, which block fixes and purges."""
    if (path is not None) + (lift is not None) + show != 1:
        raise UsageError("give exactly one of PATH, --list and --lift")
    index = index_of(settings_file, db=db, key_file=key_file)
    if path is not None:
        made = index.set_hold(path, note, author)
        print(f"Set legal hold {made.number} on {printable(made.path)}.")
    elif lift is not None:
        print(f"Lifted legal hold {lift} on {printable(index.lift_hold(lift, author).path)}.")
    else:
        rows = [(it.number, it.path, it.note, it.author, it.created) for it in index.holds()]
        print_table(["number", "path", "note", "author", "created (UTC)"], rows)


def _print_plan(plan: "Plan") -> None:
    for file in plan.files:
        along = f" (with {counted(len(file.companions), 'companion file')})" * bool(file.companions)
        what = f"leave {file.path}: {file.reason}" if file.reason else f"{plan.action} {file.path}"
        print(printable(what + along))
    left = len(plan.files) - len(plan.chosen)
    start = f"finish fix {plan.resumes}, and " if plan.resumes else ""
    print(f"Plan: {start}{plan.action} {counted(len(plan.chosen), 'file')}; leave {left:,}.")
    kept = "The journal goes" if plan.action == "restrict" else "The originals and the journal go"
    for folder in sorted({file.quarantine for file in plan.chosen}):
        print(f"{kept} to {printable(folder)}")


def _is_wanted(yes: bool) -> bool:
    if yes or (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() and _asked()):
        return True
    print("Nothing was changed. Add --yes to do it.")
    return False


def _asked() -> bool:
    print("Do it? Type yes: ", end="", flush=True)
    return sys.stdin.readline().strip().lower() == "yes"


def _print_outcome(done: "Fix", ignored: str = "") -> bool:
    """Tell whether all went well. A file in the `ignored` state was no part of this command."""
    troubled = [file for file in done.files if file.reason and file.state != ignored]
    for file in troubled:
        note = "the note in " * file.is_note
        print(printable(f"{note}{file.path}: {file.reason} (state: {file.state})"))
    print(f"Fix {done.number}: {_summary(done)}.")
    return not troubled


def _end_with(done: "Fix", ignored: str = "") -> None:
    if not _print_outcome(done, ignored):
        raise typer.Exit(Exit.UNFINISHED)


def _summary(done: "Fix") -> str:
    states = Counter(file.state for file in done.files if not file.is_note)
    counts = [f"{number:,} {state}" for state, number in states.most_common()]
    return ", ".join([*counts, *["unfinished"] * done.unfinished])

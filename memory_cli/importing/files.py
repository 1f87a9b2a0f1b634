"""All of `import`: a transcript becomes episodes, and any other file becomes memories."""

from collections.abc import Sequence

from memory_cli.importing.episodes import import_transcript
from memory_cli.importing.formats import holds_json, source_name
from memory_cli.importing.memories import Conversation, ImportResult, import_memories
from memory_cli.importing.sources import SourceFile
from memory_cli.importing.sync import ImportOutcome
from memory_cli.results import Refused
from memory_cli.store.change import WriteOptions
from memory_cli.store.workspace import Workspace
from memory_cli.transcripts.reader import is_transcript


def import_files(
    workspace: Workspace, files: Sequence[SourceFile], write: WriteOptions
) -> ImportResult:
    """Each transcript is a change of its own, which `git.auto_commit` leaves alone."""
    transcripts = [file for file in files if holds_json(file) and is_transcript(file.data)]
    result = import_memories(workspace, [file for file in files if file not in transcripts], write)
    for file in transcripts:
        name = source_name(workspace, file.path)
        result.files.append(name)
        try:
            kept = import_transcript(workspace, file.data, name, write)
        except Refused as refusal:
            result.ok, result.refused = False, result.refused + 1
            result.results.insert(
                0, ImportOutcome("refused", name, 1, None, refusal.code, refusal.message)
            )
            continue
        result.added += kept.added
        result.skipped += kept.skipped
        result.warnings += kept.warnings
        result.commit, result.note = kept.commit or result.commit, kept.note
        result.transcripts.append(Conversation(name, kept.session, kept.added, kept.masked))
    return result

"""What a block tells an agent about its surroundings, once in a session."""

from memory_cli.block.text import WARNING, BlockItem, format_item
from memory_cli.context.sessions.state import digest
from memory_cli.store.layers import Layers, part_of
from memory_cli.store.workspace import personal_root


def notes_on(layers: Layers) -> list[BlockItem]:
    """Call it once the layers have been read."""
    personal = str(personal_root(layers.nearest).resolve())
    lines = [warning.message for warning in layers.warnings if warning.path != personal]
    repository = layers.nearest.repository
    if layers.folder and repository and repository.git_dir != repository.common_dir:
        lines.append(
            "This is a linked work tree. Give memory-cli's MCP tools "
            f'`folder: "{part_of(layers.nearest)}"`, or they may use another checkout.'
        )
    return [
        BlockItem(WARNING, "", format_item("memory-cli", [], line), digest(WARNING, line))
        for line in lines
    ]

"""What a vault holds besides notes and links: tasks, sections, file facts, attachments, canvases and bases."""
